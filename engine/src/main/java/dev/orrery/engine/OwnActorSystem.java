package dev.orrery.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/** An actor system of the engine's own, started when it is first needed. */
final class OwnActorSystem implements ActorHost {
  private static final String SERIALIZERS = "pekko.actor.serializers";
  private static final String BINDINGS = "pekko.actor.serialization-bindings";
  private static final Pattern FOR_CLUSTERS =
      Pattern.compile("org\\.apache\\.pekko\\.(cluster|remote)\\.");

  private final Config given;
  private @Nullable ActorSystem<Void> system;
  private boolean closed;
  private int spawned;

  OwnActorSystem(Config given) {
    this.given = given;
  }

  @Override
  public synchronized ActorSystem<?> system() {
    if (closed) {
      throw Switchboard.closed();
    }
    if (system == null) {
      // Not ConfigFactory.load(): the host's application.conf is about the host's own system.
      Config config =
          given.withFallback(ConfigFactory.defaultReference(getClass().getClassLoader()));
      system = ActorSystem.create(Behaviors.empty(), "orrery", lean(config));
    }
    return system;
  }

  /** Pekko makes every serializer on the class path as it starts, and a cluster's are slow to. */
  private static Config lean(Config config) {
    if (!config.getString("pekko.actor.provider").equals("local")) {
      return config;
    }
    Map<String, Object> serializers = config.getObject(SERIALIZERS).unwrapped();
    Map<String, Object> bindings = config.getObject(BINDINGS).unwrapped();
    Set<String> unused = new HashSet<>(serializers.keySet());
    serializers.values().removeIf(type -> FOR_CLUSTERS.matcher(type.toString()).lookingAt());
    unused.removeAll(serializers.keySet());
    bindings.values().removeIf(name -> unused.contains(name.toString()));
    return config
        .withValue(SERIALIZERS, ConfigValueFactory.fromMap(serializers))
        .withValue(BINDINGS, ConfigValueFactory.fromMap(bindings));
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
