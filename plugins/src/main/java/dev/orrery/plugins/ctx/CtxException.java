package dev.orrery.plugins.ctx;

/** A call that cannot be answered. The script gets the message, and may go on. */
public final class CtxException extends RuntimeException {
  public CtxException(String message) {
    super(message);
  }
}
