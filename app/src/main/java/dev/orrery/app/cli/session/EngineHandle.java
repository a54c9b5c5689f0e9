package dev.orrery.app.cli.session;

import dev.orrery.api.Orrery;
import dev.orrery.rest.access.UserStore;
import dev.orrery.server.rpc.LocalRpcServer;
import dev.orrery.server.rpc.RemoteOrrery;
import java.nio.file.Path;
import java.util.Optional;

/** An engine that a command works with, here or in another process. */
interface EngineHandle extends AutoCloseable {
  Orrery engine();

  UserStore users();

  void backUpTo(Path file);

  /** Waits for whatever must not be cut off when the command ends. */
  void finish(CliSession session, boolean succeeded);

  @Override
  void close();

  /** One in another process, which sees its own work through. */
  record Remote(RemoteOrrery engine, Optional<LocalRpcServer.ClientLease> connection)
      implements EngineHandle {
    @Override
    public UserStore users() {
      return engine.users();
    }

    @Override
    public void backUpTo(Path file) {
      engine.backUpTo(file);
    }

    @Override
    public void finish(CliSession session, boolean succeeded) {}

    @Override
    public void close() {
      engine.close();
      connection.ifPresent(LocalRpcServer.ClientLease::close);
    }
  }
}
