package dev.orrery.engine.store.journal;

/** Marks a message that may be lost, because the request behind it is repeated until answered. */
public interface RetriedMessage {}
