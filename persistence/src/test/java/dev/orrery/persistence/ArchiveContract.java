package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.USER;
import static dev.orrery.persistence.EnginesFixture.assertVerifies;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.LogLevel;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Archive;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.persistence.store.SqlStorage;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.HistoryRemoval;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import dev.orrery.testkit.Simulation;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Archives on a real store, with real engines. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ArchiveContract {
  private static final String ID = "old";

  @TempDir Path folder;
  private final AtomicBoolean failing = new AtomicBoolean();
  private final AtomicInteger runs = new AtomicInteger();
  private EnginesFixture engines;

  /** The same store each time in one test. */
  abstract Storage open();

  @BeforeEach
  void prepare() {
    engines = new EnginesFixture(folder);
  }

  @Test
  void anArchiveFreesRowsAndTheDeploymentGoesOnAsBefore() throws IOException {
    ExecutionRequest keyed = ExecutionRequest.of(ID, "install", USER).withIdempotencyKey("once");
    List<NodeInstanceInfo> before;
    String install;
    Storage storage = open();
    try (Orrery orrery = engine(storage)) {
      engines.create(orrery, ID);
      install = await(orrery.executions().start(keyed)).id();
      finish(orrery, install);
      String instance = await(orrery.deployments().instances(ID)).get(0).id();
      await(
          orrery
              .deployments()
              .edit(
                  new InstanceEdit(
                      ID,
                      instance,
                      Optional.empty(),
                      Optional.of(InstanceState.STOPPED),
                      Optional.empty(),
                      USER)));
      before = await(orrery.deployments().instances(ID));
      assertThat(count(storage, "log_lines")).isPositive();
      long content = count(storage, "blob_parts");

      assertThat(archive(orrery, "first")).isPresent();

      assertThat(count(storage, "event_journal WHERE persistence_id NOT LIKE '@%'")).isEqualTo(2);
      assertThat(count(storage, "event_journal WHERE event_ser_manifest = 'deployment-archived'"))
          .isOne();
      assertThat(count(storage, "log_lines")).isZero();
      assertThat(count(storage, "blob_parts") - count(storage, "released_blobs"))
          .isLessThan(content);
    }
    storage = open();
    try (Orrery orrery = engine(storage)) {
      assertThat(await(orrery.deployments().instances(ID))).isEqualTo(before);
      assertThat(await(orrery.deployments().instance(ID, before.get(0).id())))
          .isEqualTo(before.get(0));
      assertThat(await(orrery.executions().start(keyed)).id()).isEqualTo(install);
      ExecutionRequest other =
          ExecutionRequest.of(ID, "uninstall", USER).withIdempotencyKey("once");
      assertThatThrownBy(() -> await(orrery.executions().start(other)))
          .hasMessageContaining("another request");
      assertThat(Simulation.rehearsing(await(orrery.audit(ID))).execute("uninstall").violations())
          .isEmpty();

      finish(orrery, start(orrery, ID, "install"));
      assertThat(runs).as("what was stopped is not created again").hasValue(1);
      assertThat(archive(orrery, "second")).isPresent();
      finish(orrery, start(orrery, ID, "uninstall"));
      assertVerifies(orrery, ID);
      assertVerifiesWith(orrery, "second", "first");

      await(orrery.deployments().delete(ID, false, USER));
      await(orrery.deployments().purge(ID, USER));
      assertThat(count(storage, "event_journal WHERE persistence_id NOT LIKE '@%'")).isZero();
    }
  }

  @Test
  void anExecutionThatCanBeResumedStaysInTheStore() throws IOException {
    try (Orrery orrery = engine(open())) {
      engines.create(orrery, ID);
      failing.set(true);
      String install = start(orrery, ID, "install");
      assertThat(await(orrery.executions().drive(install)).status())
          .isEqualTo(ExecutionStatus.FAILED);

      assertThat(archive(orrery, "first").orElseThrow().events()).isEqualTo(2);
      assertThat(archive(orrery, "second")).isEmpty();

      failing.set(false);
      await(orrery.executions().resume(install, false, USER));
      finish(orrery, install);
      assertThat(archive(orrery, "second")).isPresent();
      assertVerifiesWith(orrery, "first", "second");
    }
  }

  @Test
  void aCrashAfterAnyRowLosesNothingAndTheNextArchiveFinishesTheWork() throws IOException {
    Storage storage = open();
    List<NodeInstanceInfo> before;
    try (Orrery orrery = engine(removingOneRow(storage))) {
      engines.create(orrery, ID);
      finish(orrery, start(orrery, ID, "install"));
      before = await(orrery.deployments().instances(ID));
      long events = archive(orrery, "first").orElseThrow().events();
      for (long left = events - 1; left > 1; left--) {
        assertThat(count(storage, "event_journal WHERE persistence_id NOT LIKE '@%'"))
            .isEqualTo(left + 2);
        assertThat(await(orrery.deployments().instances(ID))).isEqualTo(before);
        assertThat(await(orrery.deployments().instance(ID, before.get(0).id())))
            .isEqualTo(before.get(0));
        assertVerifiesWith(orrery, "first");
        await(orrery.deployments().freeArchived(ID));
      }
    }
    storage = open();
    try (Orrery orrery = engine(storage)) {
      assertThat(await(orrery.deployments().instances(ID))).isEqualTo(before);
      assertThat(Archive.create(orrery, ID, Instant.EPOCH, folder.resolve("none"), USER)).isEmpty();
      assertThat(count(storage, "event_journal WHERE persistence_id NOT LIKE '@%'")).isEqualTo(2);
    }
  }

  @Test
  void aHistoryThatDoesNotVerifyIsNotArchivedAndAChangedBaselineIsFound() throws IOException {
    Storage storage = open();
    try (Orrery orrery = engine(storage)) {
      engines.create(orrery, ID);
      finish(orrery, start(orrery, ID, "install"));
      Archive first = archive(orrery, "first").orElseThrow();
      finish(orrery, start(orrery, ID, "uninstall"));
      change(storage, "DELETE FROM event_journal WHERE event_ser_manifest = 'state-changed'");
      long rows = count(storage, "event_journal");

      assertThatThrownBy(() -> archive(orrery, "second"))
          .hasMessageContaining("nothing was archived");
      assertThat(folder.resolve("second")).doesNotExist();
      assertThat(count(storage, "event_journal")).isEqualTo(rows);

      Files.writeString(folder.resolve("first"), Files.readString(folder.resolve("first")) + "\n");
      assertThatThrownBy(() -> assertVerifiesWith(orrery, "first"))
          .hasMessageContaining("was changed");
      change(storage, "DELETE FROM blob_parts WHERE digest = '%s'".formatted(first.baseline()));
      assertThat(await(orrery.audit(ID)).verify(Optional.empty()).fault().orElseThrow().problem())
          .contains("the state at the end of its archive");
    }
  }

  private Orrery engine(Storage storage) {
    return engines
        .engine(
            storage,
            invocation -> {
              runs.incrementAndGet();
              invocation.log(LogLevel.INFO, "at work");
              return failing.get() ? Outcome.aborted("broken") : Outcome.done();
            })
        .build();
  }

  private Optional<Archive> archive(Orrery orrery, String file) {
    return Archive.create(orrery, ID, Instant.MAX, folder.resolve(file), USER);
  }

  private void assertVerifiesWith(Orrery orrery, String... files) {
    List<Path> archives = List.of(files).stream().map(folder::resolve).toList();
    assertThat(await(orrery.audit(ID)).withArchives(archives).verify(Optional.empty()).fault())
        .isEmpty();
    assertVerifies(orrery, ID);
  }

  private static long count(Storage storage, String rows) {
    return ((SqlStorage) storage)
        .database()
        .read(sql -> sql.number("SELECT COUNT(*) FROM " + rows));
  }

  private static void change(Storage storage, String statement) {
    int changed = ((SqlStorage) storage).database().writeDurably(sql -> sql.update(statement));
    assertThat(changed).isPositive();
  }

  /** A store that stops each removal after its first row, as a crash might. */
  static Storage removingOneRow(Storage storage) {
    HistoryRemoval real = storage.historyRemoval().orElseThrow();
    HistoryRemoval stopping =
        new HistoryRemoval() {
          @Override
          public void removeLogs(Collection<String> executionIds) {
            real.removeLogs(executionIds);
          }

          @Override
          public void removeRows(String key, long upToPosition) {
            List<Long> positions = new ArrayList<>();
            storage.history().readDeployment(key, 0, row -> positions.add(row.position()));
            real.removeRows(key, positions.get(0));
          }
        };
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("historyRemoval")
                    ? Optional.of(stopping)
                    : method.invoke(storage, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }

  @Test
  void anInstanceThatASnapshotLeftOutComesBackWhereTheArchiveLeftIt() throws IOException {
    AtomicReference<Topology> first = new AtomicReference<>();
    Workflow revive =
        new Workflow() {
          @Override
          public String name() {
            return "revive";
          }

          @Override
          public Next next(WorkflowContext context) {
            // Enough events for a snapshot, or one for each instance of the first life.
            Topology topology =
                Optional.ofNullable(first.get()).orElse(context.layout().topology());
            List<Step> steps =
                IntStream.range(0, first.get() == null ? 600 : 1)
                    .<Step>mapToObj(
                        i ->
                            new Step.SetState(
                                i % 2 == 0 ? InstanceState.STARTED : InstanceState.DELETED))
                    .toList();
            Schedule.Builder schedule = Schedule.builder();
            topology.instances().forEach(each -> schedule.add(each.id(), steps));
            return context.earlier().isEmpty()
                ? Next.phase("revive", schedule.build()).changingTo(topology)
                : Next.success();
          }
        };
    Topology gone;
    try (Orrery orrery = engines.engine("one", open()).workflow(revive).build()) {
      engines.create(orrery, ID);
      gone = await(orrery.deployments().topology(ID));
      finish(orrery, start(orrery, ID, "install"));
      finish(orrery, start(orrery, ID, "uninstall"));
      await(orrery.deployments().delete(ID, false, USER));
      engines.create(orrery, ID);
      assertThat(archive(orrery, "first")).isPresent();
      finish(orrery, start(orrery, ID, "revive"));
      assertThat(await(orrery.deployments().instances(ID))).hasSize(1);
    }
    first.set(gone);

    try (Orrery orrery = engines.engine("two", open()).workflow(revive).build()) {
      finish(orrery, start(orrery, ID, "revive"));

      assertVerifiesWith(orrery, "first");
    }
  }
}
