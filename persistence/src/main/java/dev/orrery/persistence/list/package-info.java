/** The SQL of lists: conditions, and the counts that spare counting. */
package dev.orrery.persistence.list;
