package dev.orrery.app.cli.session;

import dev.orrery.dsl.api.Diagnostics;

/** Ends a command with this text on standard error and this exit status. */
public final class CommandFailure extends RuntimeException {
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;
  public static final int DRIFTED = 4;
  public static final int NOT_JUDGED = 5;
  public static final int INTERRUPTED = 130;

  private final int status;

  public CommandFailure(int status, String text) {
    super(text);
    this.status = status;
  }

  public static CommandFailure because(String reason) {
    return new CommandFailure(FAILED, "error: " + reason);
  }

  public static CommandFailure usage(String reason) {
    return new CommandFailure(WRONG_USAGE, "error: " + reason);
  }

  public static CommandFailure of(Diagnostics diagnostics) {
    return new CommandFailure(FAILED, diagnostics.render().stripTrailing());
  }

  public int status() {
    return status;
  }

  public String text() {
    return String.valueOf(getMessage());
  }
}
