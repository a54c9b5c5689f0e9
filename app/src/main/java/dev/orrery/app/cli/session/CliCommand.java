package dev.orrery.app.cli.session;

/** A command that picocli has filled in. It ends by returning, or with a {@link CommandFailure}. */
public interface CliCommand {
  void run(CliSession session);
}
