package dev.orrery.engine.read.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceState;
import dev.orrery.api.LogLevel;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Snapshots;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SnapshotsTest {
  private static final String KEY = StreamNames.ofDeployment(EngineFixture.ID);
  private static final String BLUEPRINT =
      """
      node_templates:
        hub:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: test.count}}
        spoke:
          type: cloudify.nodes.Root
          instances: {deploy: 2}
          relationships:
            - type: cloudify.relationships.connected_to
              target: hub
              source_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.count}
      """;

  @RegisterExtension
  final EngineFixture fixture =
      new EngineFixture()
          .taking("count", Duration.ofSeconds(1))
          .task(
              "count",
              call -> {
                call.log(LogLevel.INFO, "counting");
                EngineFixture.raise(EngineFixture.own(call), "count");
                if (call.subject() instanceof Subject.OfRelationship link) {
                  EngineFixture.raise(link.target().runtimeProperties(), "count");
                }
                return Outcome.done();
              });

  @TempDir Path folder;

  private void live(int cycles) {
    fixture.deploy(folder, BLUEPRINT);
    for (int cycle = 0; cycle < cycles; cycle++) {
      fixture.execute("install");
      fixture.execute("uninstall");
    }
  }

  private Snapshots shelf() {
    return fixture.sandbox().storage().snapshots();
  }

  /** What is stored once somebody has read the deployment. */
  private byte[] stored() {
    fixture.instances();
    fixture.loop().settle();
    return shelf().get(KEY).orElseThrow();
  }

  private List<NodeInstanceInfo> replayed() {
    Topology topology = fixture.await(orrery -> orrery.deployments().topology(EngineFixture.ID));
    return DeploymentReplay.of(fixture.sandbox().storage(), EngineFixture.ID)
        .instancesIn(new Layout(topology));
  }

  @Test
  void whatExecutionsHandOverIsWhatTheJournalSays() {
    live(3);

    assertThat(SnapshotCodec.decode(stored()))
        .isEqualTo(DeploymentReplay.of(fixture.sandbox().storage(), EngineFixture.ID).snapshot());
  }

  @Test
  void everyStateComesBackAsItWas() {
    List<Outcome> outcomes = new ArrayList<>(List.of(Outcome.failed("flaky")));
    fixture.task("moody", call -> outcomes.isEmpty() ? Outcome.aborted("no") : outcomes.remove(0));
    fixture.taking("moody", Duration.ofSeconds(1));
    fixture.deploy(
        folder,
        BLUEPRINT
            + "  odd:\n    type: cloudify.nodes.Root\n"
            + "    interfaces: {cloudify.interfaces.lifecycle: {create: test.moody}}\n");
    String id = fixture.startUntil("install", "odd.create");
    fixture.sandbox().crash();
    outcomes.add(Outcome.await("soon", Duration.ofSeconds(1)));
    outcomes.add(Outcome.failed("flaky"));
    fixture.await(orrery -> orrery.executions().drive(id));

    DeploymentReplay replay = new DeploymentReplay();
    Set<Class<?>> statuses = new HashSet<>();
    for (JournalRow row : fixture.journal()) {
      replay.apply(JournalEntry.read(row));
      ReplaySnapshot snapshot = replay.snapshot();
      assertThat(SnapshotCodec.decode(SnapshotCodec.encode(snapshot))).isEqualTo(snapshot);
      snapshot.instances().values().stream()
          .flatMap(each -> each.state().progress().values().stream())
          .forEach(progress -> statuses.add(progress.status().getClass()));
    }
    // Only a journal of format 1 leads to this one.
    AttemptId attempt = new AttemptId(new StepId(1, 0, 0, 0), 1);
    Instance contended =
        new InstanceEvent.OperationDiscarded(
                attempt, List.of(ValuePath.of("count")), List.of(), Instant.EPOCH)
            .evolve(Instance.NEW);
    assertThat(StoredJson.read(StoredJson.write(contended), Instance.class)).isEqualTo(contended);
    statuses.add(contended.progressIn(attempt.step().segmentId()).status().getClass());
    assertThat(statuses)
        .containsExactlyInAnyOrder(SegmentProgress.Status.class.getPermittedSubclasses());
  }

  @Test
  void oneThatIsDamagedOrOfAnotherHistoryIsIgnoredAndRebuilt() {
    live(1);
    fixture.execute("install");
    byte[] foreign = stored();
    fixture.begin(2).deploy(folder, BLUEPRINT.replace("deploy: 2", "deploy: 3"));
    List.of("install", "uninstall", "install").forEach(fixture::execute);
    byte[] good = stored();
    byte[] changed = good.clone();
    changed[new String(good, ISO_8859_1).indexOf("count")] = 'm';

    for (byte[] bad : List.of(new byte[0], Arrays.copyOf(good, 100), changed, foreign)) {
      fixture.sandbox().crash();
      shelf().put(KEY, bad);

      assertThat(fixture.instances()).isEqualTo(replayed());
      assertThat(SnapshotCodec.decode(stored())).isEqualTo(SnapshotCodec.decode(good));
    }
  }

  @Test
  void anOldOneOnlyLeavesMoreToReplay() {
    live(1);
    byte[] old = stored();
    fixture.execute("install");
    fixture.sandbox().crash();
    shelf().put(KEY, old);

    assertThat(fixture.execute("uninstall").error()).isEmpty();
    assertThat(fixture.instances()).isEqualTo(replayed());
  }

  @Test
  void instancesThatAreGoneAreLeftOutAndCanStillComeBack() {
    AtomicReference<Topology> first = new AtomicReference<>();
    fixture.workflow(new Revive(first::get));
    live(1);
    first.set(fixture.await(orrery -> orrery.deployments().topology(EngineFixture.ID)));
    for (int life = 0; life < 3; life++) {
      fixture.await(orrery -> orrery.deployments().delete(EngineFixture.ID, false, "tester"));
      live(1);
    }
    assertThat(SnapshotCodec.decode(stored()).instances()).hasSize(3);

    fixture.execute("revive");
    assertThat(fixture.instances()).isEqualTo(replayed());
    fixture.sandbox().crash();
    assertThat(stored()).isNotEmpty();
    assertThat(fixture.instances()).isEqualTo(replayed());
  }

  private record Revive(Supplier<Topology> gone) implements Workflow {
    @Override
    public String name() {
      return "revive";
    }

    @Override
    public Next next(WorkflowContext context) {
      Schedule.Builder schedule = Schedule.builder();
      List<Step> steps = List.of(new Step.SetState(InstanceState.STARTED));
      gone.get().instances().forEach(each -> schedule.add(each.id(), steps));
      return context.earlier().isEmpty()
          ? Next.phase("revive", schedule.build()).changingTo(gone.get())
          : Next.success();
    }
  }

  @Test
  void anExecutionIsToldTheSameFromASnapshotAsFromTheStart() {
    live(2);
    fixture.task(
        "count",
        call -> {
          call.log(LogLevel.INFO, "attempt " + fixture.runs().size());
          return Outcome.aborted("broken");
        });
    String failed = fixture.execute("install").id();
    fixture.await(orrery -> orrery.executions().resume(failed, false, "tester"));
    fixture.await(orrery -> orrery.executions().drive(failed));

    for (int engine = 0; engine < 2; engine++) {
      List<Activity> all = new ArrayList<>();
      fixture.await(orrery -> orrery.activities().read(EngineFixture.ID, all::add));
      for (ExecutionInfo execution :
          fixture.await(orrery -> orrery.executions().list(EngineFixture.ID))) {
        List<Activity> one = new ArrayList<>();
        fixture.await(orrery -> orrery.activities().readExecution(execution.id(), one::add));
        Optional<String> id = Optional.of(execution.id());
        assertThat(one)
            .isNotEmpty()
            .isEqualTo(all.stream().filter(each -> each.executionId().equals(id)).toList());
      }
      assertThat(all)
          .extracting(Activity::message)
          .filteredOn(message -> message.startsWith("attempt"))
          .as("a resume does not repeat the log")
          .hasSize(2);
      stored();
      fixture.sandbox().crash();
    }
  }
}
