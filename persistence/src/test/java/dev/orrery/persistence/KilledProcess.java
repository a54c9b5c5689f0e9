package dev.orrery.persistence;

import static dev.orrery.persistence.SampleRows.KEY;
import static dev.orrery.persistence.SampleRows.blueprint;
import static dev.orrery.persistence.SampleRows.events;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The process that {@link KillTest} kills. It prints what has been acknowledged. */
final class KilledProcess {
  static final int EVENTS_PER_WRITE = 3;

  private KilledProcess() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[1]);
    Storage storage = Storages.inFolder(folder);
    if (arguments[0].equals("journal")) {
      EventWriters scribes = new EventWriters();
      for (int i = 0; i < 20; i++) {
        keepWriting(scribes.start(storage, KEY + "/" + i), KEY + "/" + i);
      }
    } else if (arguments[0].equals("compact")) {
      leaveAHole(storage);
      System.out.println(storage.catalog().blueprints().size());
      storage.close();
    }
    // The input ends with the test's process, so that this one cannot outlive it.
    System.in.readAllBytes();
    System.exit(1);
  }

  /** Leaves megabytes unused in the file, between small blueprints. */
  static void leaveAHole(Storage storage) {
    Optional<String> bulk = Optional.of("x".repeat(200_000));
    for (int i = 0; i < 20; i++) {
      storage.catalog().putBlueprint(blueprint("bulk" + i, bulk));
      storage.catalog().putBlueprint(blueprint("kept" + i, Optional.empty()));
    }
    for (int i = 0; i < 20; i++) {
      storage.catalog().removeBlueprint("bulk" + i);
    }
  }

  private static void keepWriting(EventWriters.Handle actor, String stream) {
    var unused =
        actor
            .writeLater(events(EVENTS_PER_WRITE))
            .thenAccept(
                all -> {
                  System.out.println(stream + " " + all.size());
                  keepWriting(actor, stream);
                });
  }
}
