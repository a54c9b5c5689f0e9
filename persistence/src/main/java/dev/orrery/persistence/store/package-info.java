/** The storage ports, in SQL. */
package dev.orrery.persistence.store;
