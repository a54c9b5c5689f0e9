package dev.orrery.engine.instance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.Rig;
import dev.orrery.engine.virtual.Loop;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.plugin.Subject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedTargetTest {
  @RegisterExtension final Rig rig = new Rig();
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
    Rig.raise(link.source().runtimeProperties(), "joins");
    return Outcome.done();
  }

  static void assertAllJoinedOnce(Rig rig) {
    List<NodeInstanceInfo> spokes = rig.instances("spoke");
    Value members = rig.instance("hub").runtimeProperties().get("members").orElseThrow();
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
    rig.task("join", SharedTargetTest::join).taking("join", Duration.ofSeconds(1));
    rig.deploy(folder, fanIn(200, side));

    ExecutionInfo execution = rig.execute(Rig.request("install").withTaskRetries(0));

    assertThat(execution.status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertAllJoinedOnce(rig);
    assertThat(rig.runs()).as("a loser runs once more").hasSizeLessThanOrEqualTo(400);
  }

  @Test
  void aCheckpointAfterAWriteToTheOtherEndWaitsForTheOutcome() {
    rig.taking("join", Duration.ofSeconds(1));
    rig.task(
        "join",
        call -> {
          join(call);
          call.checkpoint();
          return Outcome.done();
        });
    rig.deploy(folder, fanIn(5, "source"));

    rig.execute("install");

    assertAllJoinedOnce(rig);
  }

  @Test
  void writersOfDifferentKeysRunOnceAndInParallel() {
    rig.taking("join", Duration.ofSeconds(1));
    rig.task(
        "join",
        call -> {
          Subject.OfRelationship link = (Subject.OfRelationship) call.subject();
          RuntimeProperties target = link.target().runtimeProperties();
          target.set(ValuePath.of("members", link.source().id()), Value.of(true));
          target.set(ValuePath.of("written_without_reading"), Value.of(link.source().id()));
          return Outcome.done();
        });
    rig.deploy(folder, fanIn(10, "source"));

    assertThat(rig.execute("install").endedAt()).hasValue(Loop.EPOCH.plusSeconds(1));

    assertThat(rig.runs()).hasSize(10);
    Value members = rig.instance("hub").runtimeProperties().get("members").orElseThrow();
    assertThat(((Value.Dict) members).entries()).hasSize(10);
  }

  @Test
  void aValueThatCameAsAnInputCountsAsRead() {
    rig.taking("join", Duration.ofSeconds(1));
    rig.task(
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
    rig.deploy(folder, fanIn(5, "source"));

    rig.execute("install");

    assertThat(rig.instance("hub").runtimeProperties()).isEqualTo(Rig.json("{'last': 'xxxxx'}"));
  }

  @Test
  void aNodesOperationCannotWriteToItsTargets() {
    rig.task(
        "meddle",
        call -> {
          InstanceHandle target = call.subject().runner().relationships().get(0).target();
          target.runtimeProperties().set(ValuePath.of("x"), Value.of(1));
          return Outcome.done();
        });
    rig.deploy(
        folder,
        """
        node_templates:
          db: {type: cloudify.nodes.Root}
          app:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: test.meddle}}
            relationships: [{type: cloudify.relationships.depends_on, target: db}]
        """);

    assertThat(rig.execute("install").error().orElseThrow()).contains("read-only");
    assertThat(rig.instance("db").runtimeProperties().entries()).isEmpty();
  }
}
