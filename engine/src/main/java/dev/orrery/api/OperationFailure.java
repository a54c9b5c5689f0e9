package dev.orrery.api;

/** An operation that failed for good. */
public record OperationFailure(OperationRef operation, String message) {}
