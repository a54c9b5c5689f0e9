package dev.orrery.api;

import org.jspecify.annotations.Nullable;

/** The engine did not do what was asked. The message says why, for people, in one line. */
public class Refusal extends RuntimeException {
  /** Why, for programs. */
  public enum Reason {
    /** The request names something that does not exist. */
    NOT_FOUND,
    /** The id is taken. */
    ALREADY_EXISTS,
    /** The request is wrong in itself. */
    INVALID,
    /** The request asks for something that Orrery cannot do. */
    UNSUPPORTED,
    /** Another execution of the deployment has not ended, or another engine holds the storage. */
    BUSY,
    /** The request does not fit the present state, such as deleting what is still installed. */
    CONFLICT,
    /** The blueprint's availability rules do not let the workflow start now. */
    RULED_OUT,
    /** Too much is waiting already; asking again later may succeed. */
    OVERLOADED,
    /** The master key is missing, or is not this store's. */
    LOCKED,
    /** Something stored cannot be read. */
    DAMAGED,
    /** The storage cannot be used, or the engine is closed. */
    UNAVAILABLE
  }

  private final Reason reason;

  public Refusal(Reason reason, String message) {
    this(reason, message, null);
  }

  public Refusal(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
