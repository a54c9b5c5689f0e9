/** A store in the database of the application that embeds the engine. */
package dev.orrery.persistence.hosted;
