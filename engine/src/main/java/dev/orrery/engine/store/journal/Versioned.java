package dev.orrery.engine.store.journal;

/**
 * The state after a stream's first events.
 *
 * @param version the sequence number of the last of them
 */
public record Versioned<S>(S state, long version) {}
