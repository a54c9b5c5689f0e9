package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifecycleTest {
  private static final String EVERY_OPERATION =
      """
      node_templates:
        db: {type: cloudify.nodes.Root}
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              {precreate: test.op, create: test.op, configure: test.op, start: test.op,
               poststart: test.op, prestop: test.op, stop: test.op, delete: test.op,
               postdelete: test.op}
          relationships:
            - type: cloudify.relationships.connected_to
              target: db
              source_interfaces:
                cloudify.interfaces.relationship_lifecycle:
                  {preconfigure: test.op, postconfigure: test.op, establish: test.op, unlink: test.op}
      """;

  private static final String TIERS =
      """
      dsl_definitions:
        - &life {cloudify.interfaces.lifecycle: {create: test.op, delete: test.op}}
        - &link {cloudify.interfaces.relationship_lifecycle: {establish: test.op, unlink: test.unlink}}
      node_templates:
        db: {type: cloudify.nodes.Root, interfaces: *life, instances: {deploy: 2}}
        web:
          type: cloudify.nodes.Root
          interfaces: *life
          instances: {deploy: 2}
          relationships:
            - {type: cloudify.relationships.connected_to, target: db, source_interfaces: *link}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @ParameterizedTest(name = "install from {0}")
  @CsvSource({
    "UNINITIALIZED, precreate create preconfigure configure postconfigure start poststart establish",
    "INITIALIZING, precreate create preconfigure configure postconfigure start poststart establish",
    "DELETED, precreate create preconfigure configure postconfigure start poststart establish",
    "CREATING, create preconfigure configure postconfigure start poststart establish",
    "CREATED, preconfigure configure postconfigure start poststart establish",
    "CONFIGURING, preconfigure configure postconfigure start poststart establish",
    "CONFIGURED, postconfigure start poststart establish",
    "STARTING, postconfigure start poststart establish",
    "STARTED, ''"
  })
  void installGoesOnFromTheStateThatItFinds(InstanceState from, String operations) {
    assertThat(operationsOf("install", from)).isEqualTo(operations);
    assertThat(fixture.instance("app").state()).isEqualTo(InstanceState.STARTED);
  }

  @ParameterizedTest(name = "uninstall from {0}")
  @CsvSource({
    "STARTED, prestop stop unlink delete postdelete",
    "CREATING, prestop stop unlink delete postdelete",
    "STOPPING, prestop stop unlink delete postdelete",
    "CONFIGURED, unlink delete postdelete",
    "STOPPED, unlink delete postdelete",
    "DELETING, unlink delete postdelete",
    "UNINITIALIZED, ''",
    "DELETED, ''"
  })
  void uninstallGoesOnFromTheStateThatItFinds(InstanceState from, String operations) {
    assertThat(operationsOf("uninstall", from)).isEqualTo(operations);
    assertThat(fixture.instance("app").state()).isEqualTo(InstanceState.DELETED);
  }

  private String operationsOf(String workflow, InstanceState from) {
    fixture.workflow(
        SampleWorkflows.onePhase(
            "put",
            (context, schedule) -> {
              schedule.add(SampleWorkflows.idOf(context, "app"), List.of(Step.set(from)));
              // With nothing live, uninstall would not be available.
              schedule.add(
                  SampleWorkflows.idOf(context, "db"), List.of(Step.set(InstanceState.CREATED)));
            }));
    fixture.deploy(folder, EVERY_OPERATION);
    fixture.execute("put");
    fixture.execute(workflow);
    return fixture.labels().stream()
        .map(label -> label.substring(label.lastIndexOf('.') + 1))
        .collect(Collectors.joining(" "));
  }

  @Test
  void anInstanceWithNothingToRunGoesStraightToStarted() {
    fixture.deploy(folder, "node_templates: {idle: {type: cloudify.nodes.Root}}");

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);

    assertThat(fixture.instance("idle").state()).isEqualTo(InstanceState.STARTED);
    assertThat(fixture.instance("idle").version()).isEqualTo(1);
  }

  @Test
  void targetsAreInstalledFirstAndUninstalledLast() {
    for (int seed = 0; seed < 10; seed++) {
      fixture.begin(seed).deploy(folder, TIERS);
      fixture.execute("install");
      fixture.execute("uninstall");

      assertThat(fixture.labels().subList(0, 2)).containsOnly("db.create");
      assertThat(fixture.labels().subList(14, 16)).containsOnly("db.delete");
      assertThat(fixture.runs("web>db.source.establish")).hasSize(4);
    }
  }

  @Test
  void aSourceThatStaysOnlyUnlinksAndEstablishes() {
    fixture.task("unlink", any -> Outcome.aborted("ignored"));
    fixture.deploy(folder, TIERS);
    fixture.execute("install");
    fixture.runs().clear();
    String one = "{'node_instance_ids': ['%s']}".formatted(fixture.instance("db").id());

    assertThat(fixture.execute("uninstall", one).status()).isEqualTo(ExecutionStatus.TERMINATED);
    fixture.execute("install", one);

    assertThat(fixture.labels())
        .containsExactly(
            "web>db.source.unlink",
            "web>db.source.unlink",
            "db.delete",
            "db.create",
            "web>db.source.establish",
            "web>db.source.establish");
  }

  @Test
  void aFilterThatNamesNothingIsRefusedBeforeAnythingIsJournaled() {
    fixture.deploy(folder, TIERS);
    int rows = fixture.journal().size();

    assertThatThrownBy(() -> fixture.execute("install", "{'node_ids': ['cache']}"))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("cache", "db, web");
    assertThatThrownBy(() -> fixture.execute("install", "{'colour': 1}"))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining("colour");
    assertThatThrownBy(() -> fixture.execute("instal"))
        .hasMessageContainingAll("install", "uninstall");
    assertThat(fixture.journal()).hasSize(rows);
  }

  @Test
  void aSourceMayWaitForOneOperationOfItsTarget() {
    fixture.taking("slow", Duration.ofHours(1));
    fixture.deploy(
        folder,
        """
        node_templates:
          server:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                {create: test.slow, configure: test.slow, start: test.op, delete: test.op}
          client:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: test.op, delete: test.slow}}
            relationships:
              - type: cloudify.relationships.depends_on_lifecycle_operation
                target: server
                properties: {operation: create}
        """);

    fixture.execute("install");
    fixture.execute("uninstall");

    assertThat(fixture.runs("client.create").get(0).at())
        .isEqualTo(EventLoop.EPOCH.plus(Duration.ofHours(1)));
    assertThat(fixture.labels()).endsWith("server.start", "client.delete", "server.delete");
  }

  @Test
  void aHostIsAskedForItsStateUntilItIsUpWhateverTheRetryLimit() {
    fixture.task("state", any -> Outcome.done(Value.of(fixture.runs().size() > 7)));
    fixture.deploy(
        folder,
        """
        node_templates:
          vm:
            type: cloudify.nodes.Compute
            interfaces: {cloudify.interfaces.host: {get_state: test.state}}
        """);

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.runs("vm.get_state")).hasSize(8);
  }

  @Test
  void manySourcesWaitForManyTargetsThroughOneBarrier() {
    Schedule.Builder builder = Schedule.builder();
    List<Integer> targets =
        IntStream.range(0, 30).mapToObj(i -> builder.add("t" + i, List.of())).toList();
    IntStream.range(0, 40).forEach(i -> builder.order(targets, builder.add("s" + i, List.of())));

    assertThat(builder.build().segments().stream().mapToInt(each -> each.after().size()).sum())
        .isEqualTo(70);
  }
}
