package dev.orrery.engine.simulation;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.engine.runtime.ActorHost;
import dev.orrery.engine.store.journal.PreloadedSnapshotStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.persistence.Persistence;

/**
 * A Pekko TestKit system that has no thread of its own: it runs on whichever thread turns its
 * {@link EventLoop}. It takes a while to start, so one serves many runs, one after another.
 */
public final class VirtualSystem implements AutoCloseable {
  private final ActorTestKit kit;
  private final org.apache.pekko.actor.ActorSystem classic;
  private final EventLoop loop;
  private long spawned;

  public VirtualSystem() {
    ClassLoader loader = getClass().getClassLoader();
    Config config =
        ConfigFactory.parseResources(loader, "orrery-virtual.conf")
            .withFallback(ConfigFactory.defaultReferenceUnresolved(loader))
            .resolve();
    kit = ActorTestKit.create("orrery-virtual", config);
    classic = Adapter.toClassic(kit.system());
    loop = LoopScheduler.loopOf(classic.scheduler());
    // Pekko starts these on first use, which would make the first run differ from the others.
    Persistence persistence = Persistence.get(classic);
    persistence.journalFor(
        new MemoryStorage().journalFor(kit.system()).id(), ConfigFactory.empty());
    persistence.snapshotStoreFor(PreloadedSnapshotStore.ID, ConfigFactory.empty());
    loop.settle();
  }

  /** Begins a run. The one before it must have been closed. */
  public EventLoop begin(long seed, Instant start) {
    loop.settle();
    loop.reset(seed, start);
    return loop;
  }

  /** A place for one engine's actors. */
  ActorHost newHost() {
    return new ActorHost() {
      private final List<ActorRef<?>> actors = new ArrayList<>();

      @Override
      public ActorSystem<?> system() {
        return kit.system();
      }

      @Override
      public <T> ActorRef<T> spawn(Behavior<T> behavior) {
        ActorRef<T> actor =
            kit.system().systemActorOf(behavior, "engine-" + ++spawned, Props.empty());
        actors.add(actor);
        return actor;
      }

      @Override
      public void close() {
        loop.settle();
        actors.forEach(actor -> classic.stop(Adapter.toClassic(actor)));
        loop.settle();
      }
    };
  }

  @Override
  public void close() {
    kit.system().terminate();
    loop.runUntil(() -> classic.whenTerminated().isCompleted());
  }
}
