package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.Extensions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.server.rpc.LocalRpcServer;
import dev.orrery.server.rpc.RpcRoutes;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;

/** An engine in this process, on a database or on a data folder that this process holds. */
public final class LocalEngineHandle implements EngineHandle {
  private final Storage storage;
  private final Orrery engine;
  private final boolean serving;
  private final Optional<LocalRpcServer> localServer;

  /**
   * Takes hold of the folder.
   *
   * @throws Refusal with the reason {@code BUSY} if another process has it
   */
  LocalEngineHandle(
      EngineLocation location, Config settings, Extensions extensions, boolean serving) {
    Orrery.Builder builder =
        Orrery.builder()
            .autonomous(serving)
            .config(settings)
            .extensions(extensions)
            .keyFile(location.keyFile());
    this.serving = serving;
    storage = location.openStorage();
    try {
      if (serving) {
        storage.claim(
            settings.hasPath("orrery.cluster.enabled")
                && settings.getBoolean("orrery.cluster.enabled"));
      }
      engine = builder.storage(storage).build();
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
    localServer =
        location.isPostgres()
            ? Optional.empty()
            : Optional.of(
                new LocalRpcServer(
                    location.folder(),
                    () -> RpcRoutes.forLocalServer(engine, storage, users(), settings)));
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

  @Override
  public void backUpTo(Path file) {
    Storages.backUp(storage, file);
  }

  /** A command leaves nothing running; a server's next start carries on. */
  @Override
  public void finish(CliSession session, boolean succeeded) {
    if (serving) {
      return;
    }
    for (int round = 0; !localServer.map(LocalRpcServer::tryStop).orElse(true); round++) {
      if (round == 10) {
        session.terminal().note("Waiting for another command, which works through this one.");
      }
      session.pause();
    }
    if (succeeded) {
      session.await(engine.executions().whenIdle());
    }
  }

  @Override
  public void close() {
    localServer.ifPresent(LocalRpcServer::close);
    engine.close();
  }
}
