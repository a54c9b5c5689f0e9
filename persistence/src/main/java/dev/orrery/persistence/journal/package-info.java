/** The events' table, as Pekko Persistence JDBC and as readers without an actor see it. */
package dev.orrery.persistence.journal;
