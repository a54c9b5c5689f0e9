package dev.orrery.engine.instance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.storage.JournalRow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class InstanceCrashTest {
  /** Both sides write both ends, and the spokes are linked to two hubs that are linked too. */
  private static final String TANGLE =
      """
      dsl_definitions:
        - &count {cloudify.interfaces.relationship_lifecycle: {preconfigure: test.count}}
        - &join {cloudify.interfaces.relationship_lifecycle: {establish: test.join}}
      node_templates:
        a_store: {type: cloudify.nodes.Root}
        hub:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: test.flaky}}
        z_store: {type: cloudify.nodes.Root}
        spoke:
          type: cloudify.nodes.Root
          instances: {deploy: 3}
          relationships:
            - {type: cloudify.relationships.connected_to, target: hub, source_interfaces: *join}
            - {type: cloudify.relationships.connected_to, target: a_store, source_interfaces: *count, target_interfaces: *count}
            - {type: cloudify.relationships.connected_to, target: z_store, source_interfaces: *count, target_interfaces: *count}
      """;

  private static final String ONE_SLOW_NODE =
      """
      node_templates:
        vm:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: test.slow, start: test.op, delete: test.op}}
      """;

  @RegisterExtension
  final EngineFixture fixture =
      new EngineFixture()
          .taking("slow", Duration.ofHours(1))
          .task("join", SharedTargetTest::join)
          .task(
              "flaky", call -> call.retryNumber() == 0 ? Outcome.failed("not yet") : Outcome.done())
          .task(
              "count",
              call -> {
                Subject.OfRelationship link = (Subject.OfRelationship) call.subject();
                EngineFixture.raise(link.source().runtimeProperties(), "count");
                EngineFixture.raise(link.target().runtimeProperties(), "count");
                return Outcome.done();
              });

  @TempDir Path folder;

  private void installTangleAndCheck() {
    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    SharedTargetTest.assertAllJoinedOnce(fixture);
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsOnly(InstanceState.STARTED);
    assertThat(fixture.instances())
        .extracting(each -> each.runtimeProperties().get("count").orElse(Value.of(0)).display())
        .containsExactly("6", "0", "6", "4", "4", "4");
    assertEachAttemptHasOneOutcomeAndNoneFollowsASuccess();
  }

  private void assertEachAttemptHasOneOutcomeAndNoneFollowsASuccess() {
    Set<AttemptId> open = new HashSet<>();
    Set<StepId> succeeded = new HashSet<>();
    for (JournalRow row : fixture.journal()) {
      if (JournalEntry.read(row) instanceof JournalEntry.OfInstance entry) {
        if (entry.event() instanceof InstanceEvent.OperationStarted started) {
          assertThat(succeeded).doesNotContain(started.step());
          assertThat(open.add(started.attempt())).isTrue();
        } else if (entry.event() instanceof InstanceEvent.Ending ending) {
          assertThat(open.remove(ending.attempt())).isTrue();
          if (ending instanceof InstanceEvent.OperationSucceeded) {
            succeeded.add(ending.step());
          }
        }
      }
    }
    assertThat(open).isEmpty();
    assertThat(fixture.journal())
        .extracting(JournalRow::payload)
        .noneMatch(text -> text.contains("conflict"));
  }

  @Test
  void anInstallSurvivesACrashAfterEveryWrite() {
    int write = 0;
    do {
      int crashAt = ++write;
      fixture.begin(7).sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == crashAt);
      fixture.deploy(folder, TANGLE);
      installTangleAndCheck();
    } while (fixture.sandbox().crashes() > 0);
    assertThat(write).isGreaterThan(60);
  }

  @Test
  void anInstallSurvivesLostMessagesFailedWritesAndCrashesTogether() {
    for (int seed = 0; seed < 60; seed++) {
      fixture.begin(seed).deploy(folder, TANGLE);
      fixture.loop().loseMessages(0.1);
      fixture.sandbox().failWrites(0.05);
      fixture.sandbox().crashAfterWriteIf(() -> fixture.loop().happens(0.02));
      installTangleAndCheck();
    }
  }

  @Test
  void oneSeedGivesOneHistory() {
    LongFunction<List<JournalRow>> history =
        seed -> {
          fixture.begin(seed).deploy(folder, TANGLE);
          fixture.execute("install");
          return fixture.journal();
        };

    List<JournalRow> first = history.apply(1);

    assertThat(history.apply(2)).isNotEqualTo(first);
    assertThat(history.apply(1)).isEqualTo(first);
  }

  @Test
  void anAttemptThatWasCutOffRunsAgainWithItsKeyAndItsCheckpoint() {
    List<Optional<Value>> found = new ArrayList<>();
    fixture.task(
        "slow",
        call -> {
          found.add(EngineFixture.own(call).get(ValuePath.of("id")));
          EngineFixture.own(call).set(ValuePath.of("id"), Value.of("i-1"));
          call.checkpoint();
          EngineFixture.own(call).set(ValuePath.of("attempt"), Value.of(found.size()));
          return Outcome.done();
        });
    fixture.deploy(folder, ONE_SLOW_NODE);
    String id = fixture.startUntil("install", "vm.create");

    fixture.sandbox().crash();
    assertThat(fixture.instance("vm").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'id': 'i-1'}"));
    fixture.await(orrery -> orrery.executions().drive(id));

    assertThat(fixture.labels()).containsExactly("vm.create", "vm.create", "vm.start");
    Invocation first = fixture.runs().get(0).invocation();
    Invocation second = fixture.runs().get(1).invocation();
    assertThat(second.idempotencyKey())
        .isEqualTo(first.idempotencyKey())
        .isNotEqualTo(fixture.runs().get(2).invocation().idempotencyKey());
    assertThat(List.of(first.followsInterruption(), second.followsInterruption()))
        .containsExactly(false, true);
    assertThat(second.retryNumber()).isZero();
    assertThat(found).containsExactly(Optional.empty(), Optional.of(Value.of("i-1")));
    assertThat(fixture.instance("vm").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'id': 'i-1', 'attempt': 2}"));
  }

  @Test
  void aKillThatInterruptsACheckpointStoresItOnce() {
    for (int seed = 0; seed < 30; seed++) {
      fixture.begin(seed).deploy(folder, ONE_SLOW_NODE);
      fixture.task(
          "slow",
          call -> {
            String id = call.executionId();
            var unused =
                fixture.sandbox().engine().executions().cancel(id, Cancellation.KILL, "tester");
            while (true) {
              EngineFixture.raise(EngineFixture.own(call), "count");
              call.checkpoint();
            }
          });

      assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.CANCELLED);
      assertThat(fixture.journal()).extracting(JournalRow::type).contains("operation-abandoned");
      assertThat(fixture.journal())
          .extracting(JournalRow::payload)
          .noneMatch(text -> text.contains("conflict"));
    }
  }

  @Test
  void recoveryAloneRunsNothing() {
    fixture.deploy(folder, ONE_SLOW_NODE);
    String id = fixture.startUntil("install", "vm.create");
    fixture.sandbox().crash();

    assertThatThrownBy(
            () ->
                fixture.await(
                    orrery -> orrery.deployments().delete(EngineFixture.ID, true, "tester")))
        .hasMessageContainingAll("unfinished install", id);
    assertThatThrownBy(() -> fixture.execute("uninstall"))
        .hasMessageContaining("unfinished install");
    fixture.loop().runUntil(() -> false);

    assertThat(fixture.labels()).containsExactly("vm.create");
    assertThat(fixture.sandbox().storage().catalog().unfinishedExecutions())
        .extracting(ExecutionInfo::id)
        .containsExactly(id);
  }

  @Test
  void cancellingAfterACrashAbandonsTheAttemptWithoutRunningIt() {
    fixture.deploy(folder, ONE_SLOW_NODE);
    String id = fixture.startUntil("install", "vm.create");
    fixture.sandbox().crash();

    ExecutionInfo execution = fixture.cancel(id, Cancellation.CANCEL);

    assertThat(execution.status()).isEqualTo(ExecutionStatus.CANCELLED);
    assertThat(fixture.labels()).containsExactly("vm.create");
    assertEachAttemptHasOneOutcomeAndNoneFollowsASuccess();
  }

  @Test
  void aCancelWaitsForTheRunningOperationAndKeepsWhatItReached() {
    fixture.deploy(folder, ONE_SLOW_NODE);
    String id = fixture.startUntil("install", "vm.create");

    ExecutionInfo execution = fixture.cancel(id, Cancellation.CANCEL);

    assertThat(execution.endedAt()).hasValue(EventLoop.EPOCH.plus(Duration.ofHours(1)));
    assertThat(fixture.instance("vm").state()).isEqualTo(InstanceState.CREATED);
    assertThat(fixture.labels()).containsExactly("vm.create");
  }

  @Test
  void aKillEndsTheRunningOperation() {
    fixture.deploy(folder, ONE_SLOW_NODE);
    String id = fixture.startUntil("install", "vm.create");

    ExecutionInfo execution = fixture.cancel(id, Cancellation.KILL);

    assertThat(execution.endedAt()).hasValue(EventLoop.EPOCH);
    assertThat(fixture.instance("vm").state()).isEqualTo(InstanceState.CREATING);
    assertThat(fixture.execute("uninstall").status()).isEqualTo(ExecutionStatus.TERMINATED);
  }

  @Test
  void aCancelAtAnyMomentLeavesNoAttemptOpenAndNoChangeHalfMade() {
    for (int seed = 0; seed < 40; seed++) {
      int writes = 4 + 2 * seed;
      boolean kill = seed % 2 == 0;
      fixture.begin(seed).deploy(folder, TANGLE);
      String id =
          fixture.await(orrery -> orrery.executions().start(EngineFixture.request("install"))).id();
      fixture.loop().runUntil(() -> fixture.sandbox().writes() >= writes);
      if (seed % 3 == 0) {
        fixture.sandbox().crash();
      }

      fixture.await(
          orrery ->
              orrery
                  .executions()
                  .cancel(id, kill ? Cancellation.KILL : Cancellation.CANCEL, "tester")
                  .exceptionally(hasEnded -> null));
      fixture.drive(id);

      assertThat(fixture.sandbox().storage().catalog().unfinishedExecutions()).isEmpty();
      assertEachAttemptHasOneOutcomeAndNoneFollowsASuccess();
      assertThat(count("spoke")).isEqualTo(count("a_store") + count("z_store"));
    }
  }

  private int count(String nodeId) {
    return fixture.instances(nodeId).stream()
        .flatMap(each -> each.runtimeProperties().get("count").stream())
        .mapToInt(count -> ((Value.Int) count).value().intValue())
        .sum();
  }

  @Test
  void anOperationWhoseOutcomeCouldNotBeWrittenDoesNotRunAgain() {
    for (int seed = 0; seed < 20; seed++) {
      fixture
          .begin(seed)
          .task(
              "make",
              call -> {
                EngineFixture.raise(EngineFixture.own(call), "made");
                fixture.sandbox().failWrites(1);
                var unused =
                    fixture
                        .loop()
                        .after(Duration.ofMinutes(1), () -> fixture.sandbox().failWrites(0));
                return Outcome.done();
              });
      fixture.deploy(
          folder,
          "node_templates: {a: {type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {create: test.make}}}}");

      assertThat(fixture.execute("install").error()).isEmpty();

      assertThat(fixture.labels()).containsExactly("a.create");
      assertThat(fixture.instance("a").runtimeProperties().get("made")).hasValue(Value.of(1));
      fixture.assertVerifies();
    }
  }
}
