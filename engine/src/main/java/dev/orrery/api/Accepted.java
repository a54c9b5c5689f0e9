package dev.orrery.api;

import dev.orrery.dsl.api.Diagnostics;

/** The result of a request whose files compiled, with what the compiler warned of. */
public record Accepted<T>(T value, Diagnostics warnings) {}
