/** A store in PostgreSQL, which several engines can share. */
package dev.orrery.persistence.postgres;
