package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.assertVerifies;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.store.SqlStorage;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever becomes of the connections, no operation runs twice. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PostgresOutageTest {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  private interface Operation {
    void run(Invocation call) throws IOException, InterruptedException;
  }

  @TempDir Path folder;
  private final String url = POSTGRES.newDatabase();
  private final AtomicInteger runs = new AtomicInteger();
  private TcpRelay relay;

  @BeforeEach
  void connect() throws IOException {
    relay = new TcpRelay(url);
  }

  @AfterEach
  void disconnect() throws IOException {
    relay.close();
  }

  private Orrery shopWith(Operation operation) throws IOException {
    EnginesFixture bench = new EnginesFixture(folder);
    Orrery orrery =
        bench
            .engine(
                PostgresServer.open(relay.url()),
                call -> {
                  runs.incrementAndGet();
                  try {
                    operation.run(call);
                    return Outcome.done();
                  } catch (IOException | InterruptedException e) {
                    return Outcome.aborted(e.toString());
                  }
                })
            .build();
    bench.create(orrery, "shop");
    return orrery;
  }

  private void execute(String statement) throws SQLException {
    try (SqlConnection sql = new SqlConnection(DriverManager.getConnection(url))) {
      sql.execute(statement);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWithNoAnswerTakesEffectOnce(boolean arrives) {
    try (Storage storage = PostgresServer.open(relay.url())) {
      storage.claim(arrives);
      long first = storage.reserveNumbers(1);
      relay.breakNextCommit(arrives);

      assertThat(storage.reserveNumbers(1)).isEqualTo(first + 1);
      assertThat(storage.reserveNumbers(1)).isEqualTo(first + 2);
    }
  }

  @Test
  void withoutAClaimSuchACommitIsReportedAsDoubtful() {
    try (Storage storage = PostgresServer.open(relay.url())) {
      relay.breakNextCommit(true);
      assertThatThrownBy(() -> storage.reserveNumbers(1)).hasMessageContaining("may or may not");
    }
  }

  @Test
  void connectionsThatTheServerStillHoldsAreReplaced() throws IOException {
    try (Orrery orrery =
        shopWith(
            call -> {
              relay.forget();
              call.subject().runner().keepsakes().keep("name", "text");
              relay.breakNextCommit(true);
            })) {
      finish(orrery, start(orrery, "shop", "install"));

      assertThat(runs).hasValue(1);
      assertVerifies(orrery, "shop");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOperationAndItsOutcomeWaitForTheDatabase(boolean usesIt) throws Exception {
    try (Orrery orrery =
        shopWith(
            call -> {
              relay.block();
              if (usesIt) {
                call.subject().runner().keepsakes().keep("name", "text");
              }
            })) {
      CompletableFuture<Boolean> paused = new CompletableFuture<>();
      var unused =
          orrery
              .activities()
              .watch(
                  "shop",
                  activity -> {
                    if (activity.type().equals(Activity.PAUSED)) {
                      paused.complete(true);
                    }
                  });
      CompletionStage<ExecutionInfo> ended =
          orrery.executions().drive(start(orrery, "shop", "install"));
      paused.join();
      var subscriber = StepwiseSubscriber.of(orrery.feed().after(0));
      var consumed = new FutureTask<>(() -> subscriber.until(event -> event.status().isPresent()));
      new Thread(consumed).start();
      assertThatThrownBy(() -> await(orrery.deployments().list())).hasMessageContaining("failed");
      relay.unblock();

      assertThat(await(ended).status()).isEqualTo(ExecutionStatus.TERMINATED);
      assertThat(consumed.get()).extracting(FeedEvent::position).isSorted().doesNotHaveDuplicates();
      assertThat(runs).hasValue(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "true, taken over by another Orrery",
    "commits = (SELECT MAX(commits) FROM claims), has lost 1 commits"
  })
  void anEngineThatHasLostItsDatabaseEndsItsOperations(String lostRows, String message)
      throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    try (Orrery orrery =
        shopWith(
            call -> {
              begun.countDown();
              new CountDownLatch(1).await();
            })) {
      CompletionStage<ExecutionInfo> ended =
          orrery.executions().drive(start(orrery, "shop", "install"));
      begun.await();
      relay.block();
      execute("DELETE FROM claims WHERE " + lostRows);
      relay.unblock();

      assertThatThrownBy(() -> await(ended)).hasMessageContaining(message);
      await(orrery.cluster().whenDowned());
      assertThat(runs).hasValue(1);
    }
  }

  @Test
  void aProcessThatIsAliveIsNotReplacedWhileItHasNoConnection() throws SQLException {
    ProcessHandle alive = ProcessHandle.current().parent().orElseThrow();
    long start = alive.info().startInstant().map(Instant::toEpochMilli).orElseThrow();
    try (Storage storage = PostgresServer.open(url)) {
      execute("INSERT INTO claims VALUES (1, 1, false, %d, %d)".formatted(alive.pid(), start));

      assertThatThrownBy(() -> storage.claim(false)).hasMessageContaining("process " + alive.pid());
      assertThatThrownBy(() -> storage.claim(true)).hasMessageContaining("process " + alive.pid());
    }
  }

  @Test
  void aBackupsSessionHasNoTimeLimits() {
    try (Storage storage = PostgresServer.open(url + "&options=-c%20statement_timeout=60000")) {
      ((SqlStorage) storage)
          .database()
          .onOwnConnection(
              sql ->
                  assertThat(
                          sql.list(
                              "SELECT setting FROM pg_settings WHERE name ~ '^(statement|idle_.*)_timeout$'",
                              row -> row.getString(1)))
                      .containsOnly("0"));
    }
  }
}
