package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.Refusal;
import dev.orrery.app.remote.Door;
import dev.orrery.app.remote.Endpoint;
import dev.orrery.app.remote.RemoteOrrery;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reaches a command's engine, once: at a server, in this process, or in the folder's holder. */
final class Approach {
  /** How long a process that holds the folder may take to answer a knock. */
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(20);

  private final Session session;
  private final Whereabouts whereabouts;
  private final Settings settings;
  private @Nullable Reached reached;

  Approach(Session session, Whereabouts whereabouts, Settings settings) {
    this.session = session;
    this.whereabouts = whereabouts;
    this.settings = settings;
  }

  /** None while the command has needed no engine. */
  Optional<Reached> reached() {
    return Optional.ofNullable(reached);
  }

  Holding holdForServing(Config config) {
    Holding holding = hold(config, true);
    reached = holding;
    return holding;
  }

  private Holding hold(Config config, boolean serving) {
    session.interruption().hold();
    return new Holding(whereabouts, config, serving);
  }

  synchronized Reached reach(boolean create) {
    if (reached == null) {
      if (!create && !whereabouts.hasData()) {
        throw CommandFailure.because(
            "nothing is stored in '"
                + whereabouts.folder()
                + "'; --data names another data folder");
      }
      Config config = settings.forCommands();
      reached =
          whereabouts
              .server()
              .map(server -> elsewhere(server, Optional.empty()))
              .orElseGet(() -> holdOrVisit(config));
    }
    return reached;
  }

  /** Whoever holds the folder may end at any moment, so both ways are tried in turn. */
  private Reached holdOrVisit(Config config) {
    Instant deadline = Instant.now().plus(TIME_TO_ANSWER);
    while (true) {
      try {
        return hold(config, false);
      } catch (Refusal e) {
        if (e.reason() != Refusal.Reason.BUSY || Instant.now().isAfter(deadline)) {
          throw e;
        }
      }
      Optional<Door.Visit> visit = Door.tryVisit(whereabouts.folder(), session.user());
      if (visit.isPresent()) {
        return elsewhere(visit.get().endpoint(), visit);
      }
      session.pause();
    }
  }

  private Reached elsewhere(Endpoint endpoint, Optional<Door.Visit> visit) {
    session.interruption().hold();
    if (settings.isSet("orrery.operations.concurrency")) {
      session
          .console()
          .note("warning: --concurrency has no effect, since the engine is in another process");
    }
    return new Reached.Elsewhere(
        new RemoteOrrery(
            endpoint,
            session::compiler,
            visit.map(any -> whereabouts.surroundings().forScripts(settings.forCommands()))),
        visit);
  }
}
