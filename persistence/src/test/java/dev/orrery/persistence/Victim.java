package dev.orrery.persistence;

import static dev.orrery.persistence.Samples.KEY;
import static dev.orrery.persistence.Samples.blueprint;
import static dev.orrery.persistence.Samples.events;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The process that {@link KillTest} kills. It prints what has been acknowledged. */
final class Victim {
  static final int EVENTS_PER_WRITE = 3;

  private Victim() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[1]);
    Storage storage = Storages.inFolder(folder);
    if (arguments[0].equals("journal")) {
      Scribes scribes = new Scribes();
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

  private static void keepWriting(Scribes.Handle actor, String stream) {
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
