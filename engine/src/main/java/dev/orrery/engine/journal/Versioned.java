package dev.orrery.engine.journal;

/**
 * What a stream's first events say.
 *
 * @param version the sequence number of the last of them
 */
public record Versioned<S>(S state, long version) {}
