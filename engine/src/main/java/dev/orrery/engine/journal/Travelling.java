package dev.orrery.engine.journal;

/** A message that may go to another JVM, as JSON. */
public interface Travelling {}
