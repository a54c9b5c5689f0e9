package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.Extensions;
import dev.orrery.api.Refusal;
import dev.orrery.server.rpc.LocalRpcServer;
import dev.orrery.server.rpc.RemoteOrrery;
import dev.orrery.server.rpc.ServerAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Connects a command to its engine, once: at a server, in this process, or in the process that
 * holds the data folder.
 */
final class EngineConnector {
  /** How long a process that holds the folder may take to start its local server. */
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(20);

  private final CliSession session;
  private final EngineLocation location;
  private final SettingsLoader settings;
  private @Nullable EngineHandle handle;

  EngineConnector(CliSession session, EngineLocation location, SettingsLoader settings) {
    this.session = session;
    this.location = location;
    this.settings = settings;
  }

  /** None while the command has needed no engine. */
  Optional<EngineHandle> connected() {
    return Optional.ofNullable(handle);
  }

  synchronized void releaseOtherCommand() {
    if (handle instanceof EngineHandle.Remote remote && remote.connection().isPresent()) {
      handle = null;
      remote.close();
    }
  }

  LocalEngineHandle holdForServing(Config config) {
    LocalEngineHandle local = hold(config, true);
    handle = local;
    return local;
  }

  private LocalEngineHandle hold(Config config, boolean serving) {
    // A server has settings of its own.
    Extensions extensions = serving ? Extensions.load(config) : session.extensions();
    session.interrupts().hold();
    try {
      return new LocalEngineHandle(location, config, extensions, serving);
    } catch (RuntimeException e) {
      if (serving) {
        extensions.close();
      }
      throw e;
    }
  }

  synchronized EngineHandle connect(boolean create) {
    if (handle == null) {
      if (!create && !location.hasData()) {
        throw CommandFailure.because(
            "nothing is stored in '" + location.folder() + "'; --data names another data folder");
      }
      Config config = settings.forCommands();
      handle =
          location
              .server()
              .map(server -> remote(server, Optional.empty()))
              .orElseGet(() -> openOrConnect(config));
    }
    return handle;
  }

  /** Whoever holds the folder may end at any moment, so both ways are tried in turn. */
  private EngineHandle openOrConnect(Config config) {
    Instant deadline = Instant.now().plus(TIME_TO_ANSWER);
    while (true) {
      try {
        return hold(config, false);
      } catch (Refusal e) {
        if (e.reason() != Refusal.Reason.BUSY || Instant.now().isAfter(deadline)) {
          throw e;
        }
      }
      Optional<LocalRpcServer.ClientLease> lease =
          LocalRpcServer.tryConnect(location.folder(), session.user());
      if (lease.isPresent()) {
        return remote(lease.get().address(), lease);
      }
      session.pause();
    }
  }

  private EngineHandle remote(ServerAddress address, Optional<LocalRpcServer.ClientLease> lease) {
    session.interrupts().hold();
    if (settings.isSet("orrery.operations.concurrency")) {
      session
          .terminal()
          .note("warning: --concurrency has no effect, since the engine is in another process");
    }
    return new EngineHandle.Remote(
        new RemoteOrrery(
            address,
            session::compiler,
            lease.map(any -> location.process().forScripts(settings.forCommands()))),
        lease);
  }
}
