package dev.orrery.app.cli.session;

import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
@Command(
    name = "orrery",
    description = "Runs Cloudify blueprints, and resumes after a crash.",
    synopsisSubcommandLabel = "COMMAND")
public final class GlobalOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The data folder (default: ORRERY_DATA, or .orrery).")
  Optional<Path> data = Optional.empty();

  @Option(
      names = "--server",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "A server to send the command to (default: ORRERY_SERVER).")
  Optional<String> server = Optional.empty();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Settings that override conf/orrery.conf (default: ORRERY_CONFIG).")
  Optional<Path> config = Optional.empty();

  @Option(
      names = "--offline",
      scope = ScopeType.INHERIT,
      description = "Refuse imports that need a download.")
  boolean offline;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      scope = ScopeType.INHERIT,
      description = "Why you make this change. The journal keeps it.")
  Optional<String> reason = Optional.empty();

  @Option(
      names = "--idempotency-key",
      paramLabel = "KEY",
      scope = ScopeType.INHERIT,
      description = "A repeat of the command with this key changes nothing.")
  Optional<String> idempotencyKey = Optional.empty();

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
  boolean json;

  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      description = "Show stack traces, debug lines and the engine's own log.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  public boolean debug() {
    return debug;
  }
}
