package dev.orrery.app.cli.session;

import dev.orrery.api.Orrery;
import dev.orrery.app.access.Users;
import dev.orrery.app.remote.Door;
import dev.orrery.app.remote.RemoteOrrery;
import java.nio.file.Path;
import java.util.Optional;

/** An engine that a command works with, here or in another process. */
interface Reached extends AutoCloseable {
  Orrery engine();

  Users users();

  void backUpTo(Path file);

  /** Waits for whatever must not be cut off when the command ends. */
  void finish(Session session, boolean succeeded);

  @Override
  void close();

  /** One in another process, which sees its own work through. */
  record Elsewhere(RemoteOrrery engine, Optional<Door.Visit> visit) implements Reached {
    @Override
    public Users users() {
      return engine.users();
    }

    @Override
    public void backUpTo(Path file) {
      engine.backUpTo(file);
    }

    @Override
    public void finish(Session session, boolean succeeded) {}

    @Override
    public void close() {
      engine.close();
      visit.ifPresent(Door.Visit::close);
    }
  }
}
