package dev.orrery.engine.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The actor system of the application that embeds the engine, which outlives the engine. */
public final class ProvidedActorSystem implements ActorHost {
  /** The parent of something that was spawned. Its own end comes after that of all below it. */
  private record Keeper(ActorRef<Boolean> stop, CompletableFuture<Boolean> stopped) {}

  private final ActorSystem<?> system;
  private final List<Keeper> keepers = new ArrayList<>();
  private boolean closed;

  public ProvidedActorSystem(ActorSystem<?> system) {
    this.system = system;
  }

  @Override
  public synchronized ActorSystem<?> system() {
    if (closed) {
      throw DeploymentClient.closed();
    }
    return system;
  }

  @Override
  public synchronized <T> ActorRef<T> spawn(Behavior<T> behavior) {
    CompletableFuture<ActorRef<T>> child = new CompletableFuture<>();
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    Behavior<Boolean> keeper =
        Behaviors.setup(
            context -> {
              child.complete(context.spawn(behavior, "deployments"));
              return Behaviors.receive(Boolean.class)
                  .onAnyMessage(stop -> Behaviors.stopped())
                  .onSignal(
                      PostStop.class,
                      signal -> {
                        stopped.complete(true);
                        return Behaviors.same();
                      })
                  .build();
            });
    // Several engines may share the system, and nothing static counts them.
    String name = "orrery-" + UUID.randomUUID();
    keepers.add(new Keeper(system().systemActorOf(keeper, name, Props.empty()), stopped));
    return child.join();
  }

  @Override
  public void close() {
    for (Keeper keeper : closeAndTake()) {
      keeper.stop().tell(true);
      keeper.stopped().join();
    }
  }

  private synchronized List<Keeper> closeAndTake() {
    closed = true;
    return List.copyOf(keepers);
  }
}
