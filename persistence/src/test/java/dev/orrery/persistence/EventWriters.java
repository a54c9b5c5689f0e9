package dev.orrery.persistence;

import com.typesafe.config.ConfigFactory;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.StoredEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** An actor system with no settings for persistence, in which {@link EventWriter}s run. */
final class EventWriters implements AutoCloseable {
  /** One running actor. */
  record Handle(ActorRef<EventWriter.Write> actor) {
    CompletableFuture<List<StoredEvent>> writeLater(List<StoredEvent> events) {
      CompletableFuture<List<StoredEvent>> answer = new CompletableFuture<>();
      actor.tell(new EventWriter.Write(events, answer));
      return answer;
    }

    void write(StoredEvent... events) {
      writeLater(List.of(events)).join();
    }

    List<StoredEvent> events() {
      return writeLater(List.of()).join();
    }
  }

  private final ActorSystem<Void> system =
      ActorSystem.create(
          Behaviors.empty(),
          "scribes",
          ConfigFactory.parseString("pekko.loglevel = OFF").withFallback(ConfigFactory.load()));
  private final AtomicLong started = new AtomicLong();

  ActorSystem<Void> system() {
    return system;
  }

  Handle start(Storage storage, String stream) {
    JournalPlugin journal = storage.journalFor(system);
    return new Handle(
        system.systemActorOf(
            new EventWriter(stream, journal),
            "scribe-" + started.incrementAndGet(),
            Props.empty()));
  }

  @Override
  public void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
