package dev.orrery.engine.runtime;

import com.typesafe.config.Config;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/** An actor system of the engine's own, started when it is first needed. */
public final class OwnActorSystem implements ActorHost {
  private final Config given;
  private @Nullable ActorSystem<Void> system;
  private boolean closed;
  private int spawned;

  public OwnActorSystem(Config given) {
    this.given = given;
  }

  @Override
  public synchronized ActorSystem<?> system() {
    if (closed) {
      throw DeploymentClient.closed();
    }
    if (system == null) {
      // Pekko adds its defaults, and leaves out the host's application.conf, which is not for us.
      system = ActorSystem.create(Behaviors.empty(), "orrery", given);
    }
    return system;
  }

  @Override
  public synchronized <T> ActorRef<T> spawn(Behavior<T> behavior) {
    return system().systemActorOf(behavior, "orrery-" + ++spawned, Props.empty());
  }

  @Override
  public void close() {
    // The wait is outside the lock, which the system's own threads may want.
    closeAndTake()
        .ifPresent(
            started -> {
              // A node of a cluster leaves it first.
              started.terminate();
              started.getWhenTerminated().toCompletableFuture().join();
            });
  }

  private synchronized Optional<ActorSystem<Void>> closeAndTake() {
    closed = true;
    return Optional.ofNullable(system);
  }
}
