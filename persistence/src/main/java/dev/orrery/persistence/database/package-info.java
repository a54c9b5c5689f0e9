/** Runs SQL on threads of its own: reads side by side, writes in groups. */
package dev.orrery.persistence.database;
