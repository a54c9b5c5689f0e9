package dev.orrery.app.cli.server;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fill an empty data folder or database from a backup.")
public final class RestoreCommand implements CliCommand {
  @Parameters(paramLabel = "FILE", description = "What 'backup' wrote, from either kind of store.")
  Path file;

  @Override
  public void run(CliSession session) {
    if (!Files.isRegularFile(file)) {
      throw CommandFailure.because("there is no file '%s'".formatted(file));
    }
    try (Storage storage = session.openStorage()) {
      Storages.restore(storage, file, session.requester());
    }
    session
        .results()
        .changed(
            "Restored %s. Its secrets need the master key that they were stored with."
                .formatted(file),
            "file",
            file.toString());
  }
}
