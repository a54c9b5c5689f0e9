package dev.orrery.api;

import java.util.Optional;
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

  /** A cause within a reason, for programs that must tell it from the others. More may come. */
  public enum Code {
    /** Neither the blueprint nor the engine has the workflow. */
    UNKNOWN_WORKFLOW(Reason.NOT_FOUND),
    /** The workflow needs secrets that do not exist. */
    MISSING_SECRETS(Reason.NOT_FOUND),
    /** The idempotency key was used for a different request. */
    IDEMPOTENCY_KEY_REUSED(Reason.CONFLICT);

    private final Reason reason;

    Code(Reason reason) {
      this.reason = reason;
    }
  }

  private final Reason reason;
  private final @Nullable Code code;

  public Refusal(Reason reason, String message) {
    this(reason, message, null);
  }

  public Refusal(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
    this.code = null;
  }

  public Refusal(Code code, String message) {
    super(message);
    this.reason = code.reason;
    this.code = code;
  }

  public static Refusal invalid(String message) {
    return new Refusal(Reason.INVALID, message);
  }

  public static Refusal notFound(String message) {
    return new Refusal(Reason.NOT_FOUND, message);
  }

  public static Refusal conflict(String message) {
    return new Refusal(Reason.CONFLICT, message);
  }

  public static Refusal unsupported(String message) {
    return new Refusal(Reason.UNSUPPORTED, message);
  }

  /** Makes a refusal again from its parts, as after they have crossed a network. */
  public static Refusal of(Reason reason, Optional<Code> code, String message) {
    return code.isPresent() ? new Refusal(code.get(), message) : new Refusal(reason, message);
  }

  public Reason reason() {
    return reason;
  }

  /** The exact cause, where it has a code. */
  public Optional<Code> code() {
    return Optional.ofNullable(code);
  }
}
