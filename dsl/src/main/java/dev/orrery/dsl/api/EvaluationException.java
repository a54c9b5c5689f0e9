package dev.orrery.dsl.api;

/** A function call has no value. The message says which call, and why. */
public final class EvaluationException extends RuntimeException {
  /** Makes one with a message for the blueprint's author. */
  public EvaluationException(String message) {
    super(message);
  }
}
