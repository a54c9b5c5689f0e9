package dev.orrery.app.cli.options;

import dev.orrery.app.cli.session.CliSession;
import picocli.CommandLine.Option;

/** Whether Python code that the caller did not give may run on the caller's machine, as a mixin. */
public final class StoredScriptsOption {
  @Option(
      names = "--run-stored-scripts",
      description =
          "Run the Python workflows that a server, a database or an export holds, on this machine and as you.")
  boolean given;

  public boolean isGiven() {
    return given;
  }

  /**
   * The executions of a data folder run the same scripts as the same user, so it needs no option.
   */
  public boolean allowsThoseOfStore(CliSession session) {
    return given || session.isOnDataFolder();
  }
}
