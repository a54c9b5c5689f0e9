package dev.orrery.dsl.api.net;

import java.io.IOException;

/** A download that failed. The message holds no credential. */
public final class DownloadException extends IOException {
  /** What kind of failure it was. */
  public enum Reason {
    INVALID_URL,
    FORBIDDEN,
    TOO_LARGE,
    TIMED_OUT,
    OTHER
  }

  private final Reason reason;

  DownloadException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
