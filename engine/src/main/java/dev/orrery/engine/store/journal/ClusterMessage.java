package dev.orrery.engine.store.journal;

/** A message that may go to another JVM, as JSON. */
public interface ClusterMessage {}
