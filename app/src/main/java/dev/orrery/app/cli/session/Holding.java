package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.StoredUsers;
import dev.orrery.app.remote.CallRoutes;
import dev.orrery.app.remote.Door;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;

/** An engine in this process, on a data folder that this process holds. */
public final class Holding implements Reached {
  private final Storage storage;
  private final Orrery engine;
  private final boolean serving;
  private final Door door;

  /**
   * Takes hold of the folder.
   *
   * @throws Refusal with the reason {@code BUSY} if another process has it
   */
  Holding(Path folder, Config settings, Optional<Path> keyFile, boolean serving) {
    Orrery.Builder builder = Orrery.builder().autonomous(serving).config(settings);
    keyFile.ifPresent(builder::keyFile);
    this.serving = serving;
    storage = Storages.inFolder(folder);
    try {
      engine = builder.storage(storage).build();
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
    door = new Door(folder, () -> new CallRoutes(engine, storage, users()));
  }

  public Storage storage() {
    return storage;
  }

  @Override
  public Orrery engine() {
    return engine;
  }

  @Override
  public StoredUsers users() {
    return new StoredUsers(storage.documents());
  }

  /** A command leaves nothing running; a server's next start carries on. */
  @Override
  public void finish(Session session, boolean succeeded) {
    if (serving) {
      return;
    }
    for (int round = 0; !door.tryShut(); round++) {
      if (round == 10) {
        session.console().note("Waiting for another command, which works through this one.");
      }
      session.pause();
    }
    if (succeeded) {
      session.await(engine.executions().whenIdle());
    }
  }

  @Override
  public void close() {
    door.close();
    engine.close();
  }
}
