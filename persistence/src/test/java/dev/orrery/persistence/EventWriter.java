package dev.orrery.persistence;

import com.typesafe.config.Config;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/** A persistent actor that writes what it is told, and whose state is its events. */
final class EventWriter
    extends EventSourcedBehavior<EventWriter.Write, StoredEvent, List<StoredEvent>> {
  /** One atomic write. The answer is all the actor's events. */
  record Write(List<StoredEvent> events, CompletableFuture<List<StoredEvent>> answer) {}

  private final JournalPlugin journal;
  private CompletableFuture<List<StoredEvent>> owed = new CompletableFuture<>();

  EventWriter(String stream, JournalPlugin journal) {
    super(PersistenceId.ofUniqueId(stream));
    this.journal = journal;
  }

  @Override
  public String journalPluginId() {
    return journal.id();
  }

  @Override
  public Optional<Config> journalPluginConfig() {
    return Optional.of(journal.config());
  }

  @Override
  public String snapshotPluginId() {
    return "pekko.persistence.no-snapshot-store";
  }

  @Override
  public List<StoredEvent> emptyState() {
    return new ArrayList<>();
  }

  @Override
  public CommandHandler<Write, StoredEvent, List<StoredEvent>> commandHandler() {
    return (state, write) -> {
      owed = write.answer();
      return Effect()
          .persist(write.events())
          .thenRun((List<StoredEvent> all) -> write.answer().complete(List.copyOf(all)));
    };
  }

  @Override
  public EventHandler<List<StoredEvent>, StoredEvent> eventHandler() {
    return (state, event) -> {
      state.add(event);
      return state;
    };
  }

  @Override
  public SignalHandler<List<StoredEvent>> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(
            PostStop.instance(),
            state -> owed.completeExceptionally(new IllegalStateException("the actor stopped")))
        .build();
  }
}
