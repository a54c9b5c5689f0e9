package dev.orrery.engine.simulation;

import com.typesafe.config.ConfigFactory;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.StoredEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Extension;
import org.apache.pekko.actor.typed.ExtensionId;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.dispatch.Futures;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.japi.AsyncWriteJournal;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/** Pekko's journal over whichever {@link MemoryStorage} its system is using now. */
public final class MemoryJournal extends AsyncWriteJournal {
  private static final JournalPlugin PLUGIN =
      new JournalPlugin("orrery.virtual.journal", ConfigFactory.empty(), /* logsFailures= */ false);

  private static final ExtensionId<InUse> IN_USE =
      new ExtensionId<>() {
        @Override
        public InUse createExtension(ActorSystem<?> system) {
          return new InUse();
        }
      };

  private static final class InUse implements Extension {
    MemoryStorage storage = new MemoryStorage();
  }

  private final InUse inUse = IN_USE.apply(Adapter.toTyped(context().system()));

  static JournalPlugin attach(MemoryStorage storage, ActorSystem<?> system) {
    IN_USE.apply(system).storage = storage;
    return PLUGIN;
  }

  @Override
  public Future<Iterable<Optional<Exception>>> doAsyncWriteMessages(Iterable<AtomicWrite> writes) {
    List<Optional<Exception>> accepted = new ArrayList<>();
    for (AtomicWrite write : writes) {
      List<StoredEvent> events =
          CollectionConverters.asJava(write.payload()).stream()
              .map(each -> (StoredEvent) each.payload())
              .toList();
      if (!inUse.storage.write(write.persistenceId(), write.lowestSequenceNr(), events)) {
        return Futures.failed(new IOException("a simulated failure of a write"));
      }
      accepted.add(Optional.empty());
    }
    return Futures.successful(accepted);
  }

  @Override
  public Future<Void> doAsyncReplayMessages(
      String stream, long from, long to, long most, Consumer<PersistentRepr> reader) {
    inUse.storage.rowsOf(stream).stream()
        .filter(row -> row.sequence() >= from && row.sequence() <= to)
        .limit(most)
        .map(MemoryJournal::replayed)
        .forEach(reader);
    return Futures.successful(null);
  }

  private static PersistentRepr replayed(JournalRow row) {
    StoredEvent event = new StoredEvent(row.type(), row.payload(), List.of());
    return PersistentRepr.apply(event, row.sequence(), row.stream(), "", false, null, "");
  }

  @Override
  public Future<Long> doAsyncReadHighestSequenceNr(String stream, long from) {
    return Futures.successful(inUse.storage.lastSequenceOf(stream));
  }

  @Override
  public Future<Void> doAsyncDeleteMessagesTo(String stream, long to) {
    return Futures.failed(new UnsupportedOperationException("events are never deleted"));
  }
}
