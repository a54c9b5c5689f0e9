package dev.orrery.app.cli.server;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description =
        "Write all that is stored, but the master key, to one file. Work may go on meanwhile.")
public final class BackupCommand implements CliCommand {
  @Parameters(paramLabel = "FILE", description = "A file that does not exist yet.")
  Path file;

  @Override
  public void run(CliSession session) {
    if (Files.exists(file)) {
      throw CommandFailure.because("'%s' exists already".formatted(file));
    }
    session.backUpTo(file);
    session
        .results()
        .changed(
            "Backed up to %s. The master key is not in it.".formatted(file),
            "file",
            file.toString());
  }
}
