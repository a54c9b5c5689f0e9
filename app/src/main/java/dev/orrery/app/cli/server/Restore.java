package dev.orrery.app.cli.server;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Fields;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fill an empty data folder or database from a backup.")
public final class Restore implements Action {
  @Parameters(paramLabel = "FILE", description = "What 'backup' wrote, from either kind of store.")
  Path file;

  @Override
  public void run(Session session) {
    if (!Files.isRegularFile(file)) {
      throw CommandFailure.because("there is no file '%s'".formatted(file));
    }
    try (Storage storage = session.openStorage()) {
      Storages.restore(storage, file);
    }
    session
        .results()
        .changed(
            "Restored %s. Its secrets need the master key that they were stored with."
                .formatted(file),
            new Fields().text("file", file.toString()).build());
  }
}
