package dev.orrery.engine.store.journal;

import com.typesafe.config.Config;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.StoredEvent;
import java.time.Duration;
import java.util.Optional;
import org.apache.pekko.actor.typed.BackoffSupervisorStrategy;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.persistence.typed.EventAdapter;
import org.apache.pekko.persistence.typed.EventSeq;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.SnapshotAdapter;
import org.apache.pekko.persistence.typed.SnapshotSelectionCriteria;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.Recovery;

/**
 * A persistent actor on the storage's journal. A failed write stops it, since the write may have
 * committed after all: its parent starts it again, and it recovers before it decides.
 */
public abstract class JournaledBehavior<C, E, S> extends EventSourcedBehavior<C, E, S> {
  /** A shared target hears from all its sources at once, and Pekko drops what does not fit. */
  private static final int STASH_CAPACITY = 1_000_000;

  private final JournalPlugin journal;
  private final Versioned<S> known;

  /** Recovery replays the events after {@code known}. */
  protected JournaledBehavior(String stream, JournalPlugin journal, Versioned<S> known) {
    super(PersistenceId.ofUniqueId(stream), stopping(journal));
    this.journal = journal;
    this.known = known;
  }

  /**
   * Pekko takes only a backoff here. With no restarts it is a stop, whose log can be turned off.
   */
  private static BackoffSupervisorStrategy stopping(JournalPlugin journal) {
    return SupervisorStrategy.restartWithBackoff(Duration.ofSeconds(1), Duration.ofSeconds(1), 0)
        .withMaxRestarts(0)
        .withLoggingEnabled(journal.logsFailures());
  }

  protected abstract StoredEvent encode(E event);

  protected abstract E decode(StoredEvent stored);

  /** Pekko would send every event to the system's event stream too, where nobody waits for it. */
  @Override
  @SuppressWarnings("unchecked") // Java cannot see that the Scala trait extends the class.
  public final Behavior<C> apply(TypedActorContext<C> context) {
    return (Behavior<C>) createEventSourcedBehavior().withEventPublishing(false);
  }

  @Override
  public final String journalPluginId() {
    return journal.id();
  }

  @Override
  public final Optional<Config> journalPluginConfig() {
    return Optional.of(journal.config());
  }

  @Override
  public final String snapshotPluginId() {
    return PreloadedSnapshotStore.ID;
  }

  @Override
  public final S emptyState() {
    return known.state();
  }

  @Override
  public final Recovery recovery() {
    return Recovery.withSnapshotSelectionCriteria(
        SnapshotSelectionCriteria.latest().withMaxSequenceNr(known.version()));
  }

  @Override
  public final SnapshotAdapter<S> snapshotAdapter() {
    return new SnapshotAdapter<>() {
      @Override
      public Object toJournal(S state) {
        throw new UnsupportedOperationException("actors store no snapshots");
      }

      @Override
      public S fromJournal(Object placeholder) {
        return known.state();
      }
    };
  }

  @Override
  public final Optional<Integer> stashCapacity() {
    return Optional.of(STASH_CAPACITY);
  }

  @Override
  public final EventAdapter<E, StoredEvent> eventAdapter() {
    return new EventAdapter<>() {
      @Override
      public StoredEvent toJournal(E event) {
        return encode(event);
      }

      @Override
      public String manifest(E event) {
        return "";
      }

      @Override
      public EventSeq<E> fromJournal(StoredEvent stored, String manifest) {
        return EventSeq.single(decode(stored));
      }
    };
  }
}
