package dev.orrery.engine.store.journal;

/**
 * What a stream's first events say.
 *
 * @param version the sequence number of the last of them
 */
public record FormatVersioned<S>(S state, long version) {}
