package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.USER;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.orrery.api.Activity;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.persistence.api.Storages;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FeedTest {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  @TempDir Path folder;

  private Storage newStore(String kind) {
    return kind.equals("H2")
        ? Storages.inFolder(folder.resolve("data"))
        : PostgresServer.open(POSTGRES.newDatabase());
  }

  private static Predicate<FeedEvent> is(FeedEvent.Kind kind) {
    return event -> event.kind() == kind;
  }

  private static void purge(Orrery orrery, String id) {
    await(orrery.deployments().delete(id, true, USER));
    await(orrery.deployments().purge(id, USER));
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "PostgreSQL"})
  void fromAnyPositionItGivesTheSameEventsWithTheirDeploymentAndExecution(String kind)
      throws Exception {
    EnginesFixture bench = new EnginesFixture(folder);
    Storage storage = newStore(kind);
    try (Orrery orrery =
            bench
                .engine(
                    storage,
                    call ->
                        call.deploymentId().equals("bad") ? Outcome.aborted("no") : Outcome.done())
                .build();
        var live = StepwiseSubscriber.of(orrery.feed().after(0))) {
      bench.create(orrery, "good");
      bench.create(orrery, "bad");
      String good = start(orrery, "good", "install");
      String bad = start(orrery, "bad", "install");
      finish(orrery, good);
      await(orrery.executions().drive(bad));
      String check = start(orrery, "bad", "check_status");
      finish(orrery, check);
      await(orrery.executions().resume(bad, false, USER));
      await(orrery.executions().drive(bad));
      String gone = start(orrery, "good", "uninstall");
      finish(orrery, gone);
      await(orrery.deployments().delete("good", false, USER));
      long end = await(orrery.feed().position());

      List<FeedEvent> all = live.until(event -> event.position() == end);

      assertThat(all)
          .extracting(FeedEvent::position)
          .isEqualTo(
              storage.journal().orElseThrow().rows(0, end).stream()
                  .map(JournalRow::position)
                  .toList());
      assertThat(all)
          .filteredOn(is(FeedEvent.Kind.EXECUTION_ENDED))
          .extracting(
              event -> event.executionId().orElseThrow(), event -> event.status().orElseThrow())
          .containsExactlyInAnyOrder(
              tuple(good, ExecutionStatus.TERMINATED),
              tuple(bad, ExecutionStatus.FAILED),
              tuple(check, ExecutionStatus.TERMINATED),
              tuple(bad, ExecutionStatus.FAILED),
              tuple(gone, ExecutionStatus.TERMINATED));
      assertThat(all).filteredOn(is(FeedEvent.Kind.DEPLOYMENT_CREATED)).hasSize(2);
      assertThat(all).filteredOn(is(FeedEvent.Kind.DEPLOYMENT_DELETED)).hasSize(1);
      for (String id : List.of("good", "bad")) {
        List<Activity> replayed = new ArrayList<>();
        await(orrery.audit(id)).events(EventFilter.ALL, event -> replayed.add(event.activity()));
        assertThat(all)
            .filteredOn(
                event -> event.act().isEmpty() && event.deploymentId().equals(Optional.of(id)))
            .extracting(FeedEvent::type, FeedEvent::executionId, FeedEvent::instanceId)
            .isEqualTo(
                replayed.stream()
                    .map(it -> tuple(it.type(), it.executionId(), it.instanceId()))
                    .toList());
      }
      for (int i = 0; i < all.size(); i++) {
        assertThat(await(orrery.feed().page(all.get(i).position())))
            .isEqualTo(all.subList(i + 1, all.size()));
      }
      assertThatThrownBy(
              () -> StepwiseSubscriber.of(orrery.feed().after(end + 1)).until(any -> true))
          .hasMessageContaining("from before a restore");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "PostgreSQL"})
  void aPurgeIsAnnouncedAndBreaksNoSubscriber(String kind) throws Exception {
    EnginesFixture bench = new EnginesFixture(folder);
    try (Orrery orrery = bench.engine("one", newStore(kind)).build();
        var admin = StepwiseSubscriber.of(orrery.feed().after(0));
        var viewer = StepwiseSubscriber.of(orrery.feed().withoutActs().after(0));
        var own = StepwiseSubscriber.of(orrery.activities().events("shop", 0))) {
      bench.create(orrery, "shop");
      finish(orrery, start(orrery, "shop", "install"));
      assertThat(admin.until(is(FeedEvent.Kind.EXECUTION_ENDED))).anyMatch(is(FeedEvent.Kind.ACT));
      assertThat(own.until(event -> event.row().type().equals("execution-ended"))).isNotEmpty();

      purge(orrery, "shop");
      bench.create(orrery, "shop");
      String again = start(orrery, "shop", "install");
      finish(orrery, again);

      assertThat(admin.until(is(FeedEvent.Kind.DEPLOYMENT_PURGED)))
          .last()
          .satisfies(purge -> assertThat(purge.act().map(Act::requestedBy)).contains(USER));
      assertThat(admin.until(is(FeedEvent.Kind.EXECUTION_ENDED)))
          .filteredOn(event -> event.instanceId().isPresent())
          .extracting(event -> event.executionId().orElseThrow())
          .containsOnly(again);
      assertThat(viewer.until(is(FeedEvent.Kind.DEPLOYMENT_PURGED)))
          .allMatch(
              event -> event.act().isEmpty() && event.deploymentId().equals(Optional.of("shop")));
      assertThat(own.until(event -> event.activity().executionId().equals(Optional.of(again))))
          .extracting(event -> event.row().type())
          .containsOnlyOnce("deployment-created");
    }
  }

  @Test
  void anArchiveLeavesAFailedExecutionThatOnlyChecksHaveFollowed() throws Exception {
    EnginesFixture bench = new EnginesFixture(folder);
    AtomicBoolean broken = new AtomicBoolean(true);
    try (Orrery orrery =
        bench
            .engine(newStore("H2"), call -> broken.get() ? Outcome.aborted("no") : Outcome.done())
            .build()) {
      bench.create(orrery, "shop");
      String install = start(orrery, "shop", "install");
      await(orrery.executions().drive(install));
      finish(orrery, start(orrery, "shop", "check_status"));
      finish(orrery, start(orrery, "shop", "check_drift"));
      assertThat(
              Archive.create(orrery, "shop", Instant.MAX, folder.resolve("first"), USER)
                  .map(Archive::events))
          .contains(2L);

      broken.set(false);
      await(orrery.executions().resume(install, false, USER));
      finish(orrery, install);

      assertThat(Archive.create(orrery, "shop", Instant.MAX, folder.resolve("second"), USER))
          .isPresent();
      assertThat(await(orrery.feed().withoutActs().page(0)))
          .allMatch(event -> event.executionId().isEmpty());
      finish(orrery, start(orrery, "shop", "uninstall"));
      assertThat(await(orrery.verifyAll(Optional.empty())).faults()).isEmpty();
    }
  }

  @Test
  void anArchiveBreaksNoSubscriberAndNoDigest() throws Exception {
    EnginesFixture bench = new EnginesFixture(folder);
    try (Orrery orrery = bench.engine("one", newStore("H2")).build();
        var own = StepwiseSubscriber.of(orrery.activities().events("shop", 0))) {
      bench.create(orrery, "shop");
      assertThat(own.until(event -> event.row().type().equals("sealed"))).hasSize(2);
      finish(orrery, start(orrery, "shop", "install"));
      Digest before = await(orrery.verifyAll(Optional.empty())).digest();

      assertThat(Archive.create(orrery, "shop", Instant.MAX, folder.resolve("old"), USER))
          .isPresent();
      Optional<String> later = Optional.of(start(orrery, "shop", "uninstall"));
      finish(orrery, later.get());

      assertThat(await(orrery.feed().withoutActs().page(0)))
          .allMatch(event -> event.deploymentId().equals(Optional.of("shop")))
          .extracting(FeedEvent::type)
          .startsWith("history-archived")
          .endsWith("execution-ended", "sealed");
      assertThat(own.until(event -> event.activity().executionId().equals(later)))
          .extracting(event -> event.row().type())
          .startsWith("history-archived");
      assertThat(await(orrery.verifyAll(Optional.of(before))).faults()).isEmpty();
    }
  }

  @Test
  void eventsThatAnArchiveIsFreeingAreNotGivenToAnEarlierExecution() throws Exception {
    EnginesFixture bench = new EnginesFixture(folder);
    Storage storage = newStore("H2");
    try (Orrery orrery = bench.engine("one", ArchiveContract.removingOneRow(storage)).build();
        var lagging = StepwiseSubscriber.of(orrery.feed().withoutActs().after(0))) {
      bench.create(orrery, "shop");
      String install = start(orrery, "shop", "install");
      finish(orrery, install);
      long read = await(orrery.feed().position());
      assertThat(lagging.until(event -> event.position() == read)).isNotEmpty();
      finish(orrery, start(orrery, "shop", "uninstall"));
      assertThat(Archive.create(orrery, "shop", Instant.MAX, folder.resolve("old"), USER))
          .isPresent();
      storage.historyRemoval().orElseThrow().removeRows(StreamNames.ofDeployment("shop"), read + 2);

      assertThat(lagging.until(event -> event.type().equals("history-archived")))
          .noneMatch(event -> event.executionId().equals(Optional.of(install)));
    }
  }

  @Test
  void aLateCommitIsNotSkipped() throws Exception {
    String url = POSTGRES.newDatabase();
    EnginesFixture bench = new EnginesFixture(folder);
    try (Orrery slow = bench.engine("slow", PostgresServer.open(url)).build();
        Orrery reading =
            bench.engine("reading", PostgresServer.open(url)).autonomous(false).build();
        Storage fast = PostgresServer.open(url);
        SqlConnection sql = new SqlConnection(DriverManager.getConnection(url));
        var consumer = StepwiseSubscriber.of(reading.feed().after(0))) {
      bench.create(slow, "shop");
      sql.execute(
          """
          CREATE FUNCTION delay() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END';
          CREATE CONSTRAINT TRIGGER delay AFTER INSERT ON event_journal INITIALLY DEFERRED FOR EACH ROW
            WHEN (NEW.event_ser_manifest = 'deployment-deleted') EXECUTE FUNCTION delay();
          SELECT pg_advisory_lock(1)
          """);
      CompletionStage<?> late = slow.deployments().delete("shop", false, USER);
      awaitRow("SELECT 1 FROM pg_locks WHERE NOT granted", sql);
      fast.journal()
          .orElseThrow()
          .append(
              Act.of(
                  Act.Subject.SECRET,
                  Act.Action.READ,
                  "early",
                  Requester.named(USER),
                  Instant.now()));
      // By now the reader has seen the higher position, and is waiting for the lower one.
      awaitRow(
          "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT virtualtransaction%' AND query_start > now() - interval '20 ms'",
          sql);
      sql.execute("SELECT pg_advisory_unlock(1)");
      await(late);

      assertThat(consumer.until(event -> event.type().equals("secret-read")))
          .extracting(FeedEvent::type)
          .containsSubsequence("deployment-deleted", "sealed", "secret-read");
    }
  }

  private static void awaitRow(String query, SqlConnection sql)
      throws SQLException, InterruptedException {
    while (sql.number(query) == 0) {
      Thread.sleep(5);
    }
  }
}
