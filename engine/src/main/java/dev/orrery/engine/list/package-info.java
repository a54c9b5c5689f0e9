/** Projections of the journal into tables, and the lists that are read from them. */
package dev.orrery.engine.list;
