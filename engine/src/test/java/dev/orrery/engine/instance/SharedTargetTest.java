package dev.orrery.engine.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.storage.JournalRow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedTargetTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  static String fanIn(int sources, String side) {
    return """
        node_templates:
          hub: {type: cloudify.nodes.Root}
          spoke:
            type: cloudify.nodes.Root
            instances: {deploy: %d}
            relationships:
              - type: cloudify.relationships.connected_to
                target: hub
                %s_interfaces:
                  cloudify.interfaces.relationship_lifecycle:
                    establish:
                      implementation: test.join
                      inputs: {last: {get_attribute: [TARGET, last]}}
        """
        .formatted(sources, side);
  }

  /** Appends the source to a list on the target, and counts on the source. */
  static Outcome join(Invocation call) {
    Subject.OfRelationship link = (Subject.OfRelationship) call.subject();
    RuntimeProperties target = link.target().runtimeProperties();
    List<Value> members = new ArrayList<>();
    target
        .get(ValuePath.of("members"))
        .ifPresent(list -> members.addAll(((Value.Items) list).values()));
    members.add(Value.of(link.source().id()));
    target.set(ValuePath.of("members"), new Value.Items(members));
    EngineFixture.raise(link.source().runtimeProperties(), "joins");
    return Outcome.done();
  }

  static void assertAllJoinedOnce(EngineFixture fixture) {
    List<NodeInstanceInfo> spokes = fixture.instances("spoke");
    Value members = fixture.instance("hub").runtimeProperties().get("members").orElseThrow();
    assertThat(((Value.Items) members).values())
        .containsExactlyInAnyOrderElementsOf(
            spokes.stream().map(each -> Value.of(each.id())).toList());
    assertThat(spokes)
        .extracting(each -> each.runtimeProperties().get("joins").orElseThrow())
        .containsOnly(Value.of(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "target"})
  void twoHundredSourcesLeaveTwoHundredEntriesWithoutUsingARetry(String side) {
    fixture.task("join", SharedTargetTest::join).taking("join", Duration.ofSeconds(1));
    fixture.deploy(folder, fanIn(200, side));

    ExecutionInfo execution = fixture.execute(EngineFixture.request("install").withTaskRetries(0));

    assertThat(execution.status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertAllJoinedOnce(fixture);
    assertThat(fixture.runs()).hasSize(200);
  }

  @Test
  void aCheckpointAfterAWriteToTheOtherEndWaitsForTheOutcome() {
    fixture.taking("join", Duration.ofSeconds(1));
    fixture.task(
        "join",
        call -> {
          join(call);
          call.checkpoint();
          return Outcome.done();
        });
    fixture.deploy(folder, fanIn(5, "source"));

    fixture.execute("install");

    assertAllJoinedOnce(fixture);
  }

  @Test
  void writersOfDifferentKeysRunOnceAndInParallel() {
    fixture.taking("join", Duration.ofSeconds(1));
    fixture.task(
        "join",
        call -> {
          Subject.OfRelationship link = (Subject.OfRelationship) call.subject();
          RuntimeProperties target = link.target().runtimeProperties();
          target.set(ValuePath.of("members", link.source().id()), Value.of(true));
          target.set(ValuePath.of("written_without_reading"), Value.of(link.source().id()));
          return Outcome.done();
        });
    fixture.deploy(folder, fanIn(10, "source").replaceAll("inputs: .*", ""));

    assertThat(fixture.execute("install").endedAt()).hasValue(EventLoop.EPOCH.plusSeconds(1));

    assertThat(fixture.runs()).hasSize(10);
    Value members = fixture.instance("hub").runtimeProperties().get("members").orElseThrow();
    assertThat(((Value.Dict) members).entries()).hasSize(10);
  }

  @Test
  void aValueThatCameAsAnInputCountsAsRead() {
    fixture.taking("join", Duration.ofSeconds(1));
    fixture.task(
        "join",
        call -> {
          String last =
              call.inputs().get("last").filter(Value::truthy).map(Value::display).orElse("");
          ((Subject.OfRelationship) call.subject())
              .target()
              .runtimeProperties()
              .set(ValuePath.of("last"), Value.of(last + "x"));
          return Outcome.done();
        });
    fixture.deploy(folder, fanIn(5, "source"));

    fixture.execute("install");

    assertThat(fixture.instance("hub").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'last': 'xxxxx'}"));
  }

  @Test
  void aNodesOperationCannotWriteToItsTargets() {
    fixture.task(
        "meddle",
        call -> {
          InstanceHandle target = call.subject().runner().relationships().get(0).target();
          target.runtimeProperties().set(ValuePath.of("x"), Value.of(1));
          return Outcome.done();
        });
    fixture.deploy(
        folder,
        """
        node_templates:
          db: {type: cloudify.nodes.Root}
          app:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: test.meddle}}
            relationships: [{type: cloudify.relationships.depends_on, target: db}]
        """);

    assertThat(fixture.execute("install").error().orElseThrow()).contains("read-only");
    assertThat(fixture.instance("db").runtimeProperties().entries()).isEmpty();
  }

  private static RuntimeProperties target(Invocation call) {
    return ((Subject.OfRelationship) call.subject()).target().runtimeProperties();
  }

  @Test
  void sourcesThatOnlyReadOrKeepToTheirOwnKeysTakeTwiceTheTimeOfOne() {
    fixture.taking("join", Duration.ofSeconds(1));
    fixture.task(
        "join",
        call -> {
          Value all = target(call).get(ValuePath.WHOLE).orElseThrow();
          target(call).set(ValuePath.of(call.subject().runner().id()), Value.of(all.truthy()));
          return Outcome.done();
        });
    fixture.deploy(folder, fanIn(16, "source"));

    assertThat(fixture.execute("install").endedAt()).hasValue(EventLoop.EPOCH.plusSeconds(2));
    assertThat(fixture.runs()).hasSize(16);
  }

  @Test
  void theWaitForATurnIsNoPartOfATimeOut() {
    fixture.task("join", SharedTargetTest::join).taking("join", Duration.ofSeconds(2));
    fixture.deploy(
        folder, fanIn(5, "source").replace("inputs:", "timeout: 3\n              inputs:"));

    assertThat(fixture.execute("install").endedAt()).hasValue(EventLoop.EPOCH.plusSeconds(10));
    assertAllJoinedOnce(fixture);
  }

  /** The first source only reads, so that the other two go on to write side by side. */
  private void deployTwoThatMeet() {
    AtomicInteger runs = new AtomicInteger();
    fixture.taking("join", Duration.ofSeconds(1));
    fixture.task("join", call -> runs.getAndIncrement() == 0 ? Outcome.done() : join(call));
    fixture.deploy(folder, fanIn(3, "source"));
  }

  @Test
  void aConflictThatStillHappensIsARetry() {
    deployTwoThatMeet();

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.runs())
        .extracting(run -> run.invocation().retryNumber())
        .containsExactly(0, 0, 0, 1);
    assertThat(fixture.journal())
        .filteredOn(row -> row.type().equals("operation-rescheduled"))
        .extracting(JournalRow::payload)
        .singleElement()
        .asString()
        .contains("members is in conflict");
  }

  @Test
  void aConflictWithNoRetryLeftFailsAndKeepsTheSourcesOwnWrites() {
    deployTwoThatMeet();

    assertThat(
            fixture
                .execute(EngineFixture.request("install").withTaskRetries(0))
                .error()
                .orElseThrow())
        .contains("members is in conflict");
    assertThat(fixture.runs()).hasSize(3);
    assertThat(fixture.instances("spoke"))
        .filteredOn(each -> each.runtimeProperties().get("joins").isPresent())
        .hasSize(2);
  }

  @Test
  void aKillStoresTheWritesToBothEnds() {
    fixture.task("join", SharedTargetTest::join).taking("join", Duration.ofHours(1));
    fixture.deploy(folder, fanIn(1, "source"));

    fixture.cancel(fixture.startUntil("install", "spoke>hub.source.establish"), Cancellation.KILL);

    assertAllJoinedOnce(fixture);
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "target"})
  void aCommitStoresBothEndsWhileTheAttemptRuns(String side) {
    List<Boolean> listed = new ArrayList<>();
    fixture.task(
        "join",
        call -> {
          join(call);
          assertThat(call.commit()).isTrue();
          listed.add(
              fixture.journal().stream().anyMatch(row -> row.type().equals("changes-applied")));
          target(call).set(ValuePath.of("second"), Value.of(1));
          EngineFixture.raise(
              ((Subject.OfRelationship) call.subject()).source().runtimeProperties(), "more");
          assertThat(call.commit()).isTrue();
          target(call).set(ValuePath.of("third"), Value.of(1));
          return Outcome.done();
        });
    fixture.deploy(folder, fanIn(3, side));

    fixture.execute("install");

    assertThat(listed).containsExactly(true, true, true);
    assertAllJoinedOnce(fixture);
    assertThat(fixture.instance("hub").runtimeProperties().entries())
        .containsKeys("second", "third");
    fixture.assertVerifies();
  }

  @Test
  void aNodeThatOnlyReadsFreesNoWriterOfAnotherNode() {
    fixture.taking("join", Duration.ofSeconds(1));
    fixture.task(
        "join",
        call -> call.subject().runner().nodeId().equals("spoke") ? join(call) : Outcome.done());
    String spokes = fanIn(4, "source");
    fixture.deploy(
        folder, spokes + spokes.substring(spokes.indexOf("  spoke:")).replace("spoke", "a_reader"));

    assertThat(fixture.execute(EngineFixture.request("install").withTaskRetries(0)).error())
        .isEmpty();
    assertAllJoinedOnce(fixture);
  }
}
