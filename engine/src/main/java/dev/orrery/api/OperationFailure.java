package dev.orrery.api;

import java.util.Objects;

/** An operation that failed for good. */
public record OperationFailure(OperationRef operation, String message) {
  public OperationFailure {
    Objects.requireNonNull(operation, "operation");
    Objects.requireNonNull(message, "message");
  }
}
