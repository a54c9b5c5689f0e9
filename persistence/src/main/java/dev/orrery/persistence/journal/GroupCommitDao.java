package dev.orrery.persistence.journal;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.journal.EventTable.Replayed;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.Scheduler;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.jdbc.config.JournalConfig;
import org.apache.pekko.persistence.jdbc.journal.dao.JournalDao;
import org.apache.pekko.serialization.Serialization;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.scaladsl.Source;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.concurrent.ExecutionContext;
import scala.concurrent.Future;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.FutureConverters;
import scala.runtime.BoxedUnit;
import scala.util.Success;
import scala.util.Try;
import slick.jdbc.JdbcBackend;
import slick.jdbc.JdbcProfile;

/** Puts an {@link EventTable} behind Pekko Persistence JDBC, in place of Slick. */
final class GroupCommitDao implements JournalDao {
  /** A DAO is shown only the plugin's own settings. This one is otherwise unused. */
  static final String PLUGIN_ID_SETTING = "tables.legacy_journal.tableName";

  private final EventTables tables;
  private final String pluginId;
  private final int pageRows;

  @SuppressWarnings("unused") // The plugin looks for exactly this constructor.
  GroupCommitDao(
      JdbcBackend.JdbcDatabaseDef slick,
      JdbcProfile profile,
      JournalConfig config,
      Serialization serialization,
      ExecutionContext executor,
      Materializer materializer) {
    tables = EventTables.EXTENSION.get(serialization.system());
    pluginId = config.journalTableConfiguration().tableName();
    pageRows = config.daoConfig().replayBatchSize();
  }

  @Override
  public Future<Seq<Try<BoxedUnit>>> asyncWriteMessages(Seq<AtomicWrite> messages) {
    List<List<PersistentRepr>> writes =
        CollectionConverters.asJava(messages).stream()
            .map(write -> List.copyOf(CollectionConverters.asJava(write.payload())))
            .toList();
    // To Pekko, an empty list of results says that none was rejected.
    return FutureConverters.asScala(
        ask(table -> table.append(writes)).thenApply(done -> noRejections()));
  }

  @Override
  public Future<Object> highestSequenceNr(String stream, long from) {
    return FutureConverters.asScala(
        ask(table -> table.highestSequence(stream, from)).thenApply(Object.class::cast));
  }

  @Override
  public Future<BoxedUnit> delete(String stream, long last) {
    return FutureConverters.asScala(
        CompletableFuture.failedFuture(
            new UnsupportedOperationException("the journal never deletes an event")));
  }

  @Override
  public Source<Try<Tuple2<PersistentRepr, Object>>, NotUsed> messages(
      String stream, long first, long last, long max) {
    return replay(stream, first, last, pageRows).take(max).asScala();
  }

  @Override
  public Source<Try<Tuple2<PersistentRepr, Object>>, NotUsed> messagesWithBatch(
      String stream,
      long first,
      long last,
      int batchSize,
      Option<Tuple2<FiniteDuration, Scheduler>> refresh) {
    if (refresh.isDefined()) {
      return Source.failed(new UnsupportedOperationException("the journal has no live replay"));
    }
    return replay(stream, first, last, batchSize).asScala();
  }

  private org.apache.pekko.stream.javadsl.Source<Try<Tuple2<PersistentRepr, Object>>, NotUsed>
      replay(String stream, long first, long last, int batchSize) {
    return org.apache.pekko.stream.javadsl.Source.unfoldAsync(
            first - 1, (Long after) -> page(stream, after, last, batchSize))
        .mapConcat(page -> page)
        .map(GroupCommitDao::toScala);
  }

  /** The next events and the last of their sequence numbers, unless the replay is over. */
  private CompletableFuture<Optional<Pair<Long, List<Replayed>>>> page(
      String stream, long after, long last, int limit) {
    if (after >= last) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    return ask(table -> table.replay(stream, after, last, limit))
        .thenApply(
            page ->
                page.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                        Pair.create(page.get(page.size() - 1).event().sequenceNr(), page)));
  }

  private <T> CompletableFuture<T> ask(Function<EventTable, CompletableFuture<T>> question) {
    return tables
        .find(pluginId)
        .map(question)
        .orElseGet(
            () ->
                CompletableFuture.failedFuture(
                    new Refusal(Refusal.Reason.UNAVAILABLE, "the storage is closed")));
  }

  private static Seq<Try<BoxedUnit>> noRejections() {
    return scala.collection.immutable.List$.MODULE$.empty();
  }

  private static Try<Tuple2<PersistentRepr, Object>> toScala(Replayed replayed) {
    return new Success<>(new Tuple2<>(replayed.event(), replayed.position()));
  }
}
