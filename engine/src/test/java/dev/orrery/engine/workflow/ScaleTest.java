package dev.orrery.engine.workflow;

import static dev.orrery.engine.EngineFixture.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleTest {
  static final String SHOP =
      """
      node_templates:
        db: {type: cloudify.nodes.Root}
        vm:
          type: cloudify.nodes.Compute
          properties: {agent_config: {install_method: none}}
          capabilities: {scalable: {properties: {max_instances: 4}}}
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.op, stop: test.op, delete: test.release}
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              precreate: test.precreate
              create: test.create
              configure: test.configure
              start: test.start
              stop: test.op
              delete: test.delete
          relationships:
            - {type: cloudify.relationships.contained_in, target: vm}
            - type: cloudify.relationships.connected_to
              target: db
              properties: {connection_type: all_to_one}
              target_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.enrol, unlink: test.op}
        lb:
          type: cloudify.nodes.Root
          relationships:
            - type: cloudify.relationships.connected_to
              target: app
              source_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.route, unlink: test.op}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void install() {
    fixture.deploy(folder, SHOP);
    fixture.task("enrol", ScaleTest::enrol).execute("install");
  }

  static Outcome enrol(Invocation call) {
    EngineFixture.raise(EngineFixture.own(call), "clients");
    EngineFixture.own(call).set(ValuePath.of(sourceOf(call)), Value.of(true));
    return Outcome.done();
  }

  private static String sourceOf(Invocation call) {
    return ((Subject.OfRelationship) call.subject()).source().id();
  }

  private ExecutionInfo scale(String entity, String more) {
    fixture.runs().clear();
    return fixture.execute("scale", "{'scalable_entity_name': '%s', %s}".formatted(entity, more));
  }

  private void breaks(String task) {
    fixture.task(task, any -> Outcome.aborted("broken"));
  }

  private void mends(String task) {
    fixture.task(task, any -> Outcome.done());
  }

  private List<String> ids(String node) {
    return fixture.instances(node).stream().map(NodeInstanceInfo::id).toList();
  }

  private List<InstanceState> states(String node) {
    return fixture.instances(node).stream().map(NodeInstanceInfo::state).toList();
  }

  @Test
  void contentsComeAndGoWithTheirHostAndSourcesFollow() {
    List<String> first = ids("app");

    scale("app", "'scale_compute': true");
    assertThat(fixture.labels())
        .containsExactly(
            "vm.create",
            "app.precreate",
            "app.create",
            "app.configure",
            "app.start",
            "app>db.target.establish",
            "lb>app.source.establish");

    scale("vm", "'delta': -1, 'include_instances': ['%s']".formatted(ids("vm").get(0)));
    assertThat(fixture.labels())
        .containsExactly(
            "lb>app.source.unlink",
            "app.stop",
            "app>db.target.unlink",
            "app.delete",
            "vm.stop",
            "vm.delete");
    assertThat(ids("app")).hasSize(1).doesNotContainAnyElementsOf(first);
  }

  @Test
  void oldBaseTypesNameANodeAndScaleItsHost() throws IOException {
    Path old =
        Files.writeString(
            folder.resolve("old.yaml"),
            """
            tosca_definitions_version: cloudify_dsl_1_1
            imports: [http://www.getcloudify.org/spec/cloudify/3.2/types.yaml]
            node_templates:
              vm: {type: cloudify.nodes.Compute, properties: {install_agent: false}}
              app:
                type: cloudify.nodes.Root
                relationships: [{type: cloudify.relationships.contained_in, target: vm}]
            """);

    SimulatedRun run =
        Simulation.of(old)
            .after("install")
            .execute("scale", Arguments.none().withText("node_id", "app"));

    assertThat(run.instances())
        .extracting(NodeInstanceInfo::nodeId)
        .containsExactlyInAnyOrder("vm", "vm", "app", "app");
  }

  @Test
  void allToOneSourcesMoveOnWhenTheirTargetIsRemoved() {
    scale("db", "'delta': 1");
    assertThat(fixture.labels()).isEmpty();

    scale("db", "'delta': -1, 'exclude_instances': ['%s']".formatted(ids("db").get(1)));

    assertThat(fixture.labels()).containsExactly("app>db.target.unlink", "app>db.target.establish");
    assertThat(fixture.instance("db").runtimeProperties().get("clients")).contains(Value.of(1));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "precreate, ''",
    "create, unlink delete",
    "configure, unlink delete",
    "start, stop unlink delete",
    "route, stop unlink delete"
  })
  void aFailedScaleOutTakesDownAsMuchAsItMade(String failing, String undone) {
    List<NodeInstanceInfo> before = fixture.instances();
    breaks(failing);

    ExecutionInfo failed = scale("vm", "'delta': 1");

    List<String> labels = fixture.labels();
    assertThat(labels).endsWith("vm.stop", "vm.delete");
    assertThat(
            labels.subList(labels.indexOf("lb>app.source.unlink") + 1, labels.size() - 2).stream()
                .map(label -> label.substring(label.lastIndexOf('.') + 1))
                .collect(Collectors.joining(" ")))
        .isEqualTo(undone);
    assertThat(failed.error().orElseThrow()).contains("broken", "were rolled back");
    assertThat(fixture.instances())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("version")
        .isEqualTo(before);
    assertThatThrownBy(() -> fixture.resume(failed.id(), false))
        .hasMessageContaining("rolled back");
  }

  @Test
  void whatCannotBeUninstalledStaysListedAndAResumeRollsOn() {
    breaks("configure");
    breaks("delete");
    breaks("release");

    ExecutionInfo failed = scale("vm", "'delta': 1");
    assertThat(failed.error().orElseThrow()).contains("the new instances stay");
    assertThat(states("vm")).containsExactly(InstanceState.STARTED, InstanceState.DELETING);

    mends("release");
    assertThat(fixture.resume(failed.id(), false).error().orElseThrow())
        .contains("were rolled back, though these failed");
    assertThat(ids("vm")).hasSize(1);
  }

  @Test
  void withoutRollbackAFailedScaleOutCanBeResumed() {
    breaks("configure");
    ExecutionInfo failed = scale("vm", "'rollback_if_failed': false");
    assertThat(states("app")).containsExactly(InstanceState.STARTED, InstanceState.CONFIGURING);

    mends("configure");
    assertThat(fixture.resume(failed.id(), false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(states("app")).containsExactly(InstanceState.STARTED, InstanceState.STARTED);

    scale("db", "'abort_started': true");
    assertThat(ids("app")).hasSize(2);
  }

  @Test
  void abortStartedRemovesWhatUnfinishedScalesAddedAndCountsFromBeforeThem() {
    breaks("configure");
    scale("vm", "'delta': 2, 'rollback_if_failed': false");
    scale("vm", "'rollback_if_failed': false");
    List<String> leftOver = ids("vm").subList(1, 4);
    mends("configure");
    fixture.execute("uninstall", "{'node_ids': ['lb']}");

    assertThatThrownBy(() -> scale("vm", "'delta': 4, 'abort_started': true"))
        .hasMessageContaining("from 1 to 5");
    assertThat(scale("vm", "'abort_started': true").status()).isEqualTo(ExecutionStatus.TERMINATED);

    assertThat(fixture.runs("vm.delete")).hasSize(3);
    assertThat(ids("vm")).hasSize(2).doesNotContainAnyElementsOf(leftOver);
  }

  @Test
  void aCancelledScaleOutKeepsItsInstances() {
    fixture.taking("create", Duration.ofMinutes(1)).runs().clear();
    ExecutionRequest request =
        EngineFixture.request("scale")
            .withParameters(Arguments.of((Value.Dict) json("{'scalable_entity_name': 'vm'}")));
    String id = fixture.await(orrery -> orrery.executions().start(request)).id();
    fixture.loop().runUntil(() -> fixture.labels().contains("app.create"));

    assertThat(fixture.cancel(id, Cancellation.CANCEL).status())
        .isEqualTo(ExecutionStatus.CANCELLED);
    assertThat(states("vm")).containsExactly(InstanceState.STARTED, InstanceState.STARTED);

    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(states("app")).containsExactly(InstanceState.STARTED, InstanceState.STARTED);
  }

  @Test
  void aFailedScaleInKeepsItsInstancesAndTheNextTakesTheSame() {
    scale("vm", "'delta': 2");
    String oldest = ids("vm").get(0);
    breaks("release");

    scale("vm", "'delta': -1, 'include_instances': ['%s']".formatted(oldest));
    assertThat(states("app")).startsWith(InstanceState.DELETED).hasSize(3);
    assertThat(states("vm")).startsWith(InstanceState.DELETING).hasSize(3);

    scale("vm", "'delta': -1, 'ignore_failure': true");
    assertThat(fixture.labels()).containsExactly("lb>app.source.unlink", "vm.delete");
    assertThat(ids("vm")).hasSize(2).doesNotContain(oldest);
  }

  @Test
  void badRequestsAreRefusedWithTheChoicesAndJournalNothing() {
    scale("vm", "'delta': 1");
    String vm = ids("vm").get(0);
    int events = fixture.journal().size();

    refuses("mv", "'delta': 1", "'mv'", "db", "vm", "app", "lb");
    refuses("", "'delta': 1", "scalable_entity_name must name");
    refuses("vm", "'node_id': 'db'", "give one");
    refuses("vm", "'delta': 3", "from 2 to 5", "0 to 4");
    refuses("vm", "'delta': -3", "from 2 to -1");
    refuses("db", "'delta': 99999999999999999999", "more than 1000000 instances");
    refuses("vm", "'delta': 'many'", "delta");
    refuses("vm", "'delta': -1, 'include_instances': ['nobody']", "nobody", vm);
    refuses("vm", "'delta': 1, 'include_instances': ['%s']".formatted(vm), "scale in");
    refuses("vm", "'delta': -2, 'exclude_instances': ['%s']".formatted(vm), "than the 0");
    refuses(
        "vm",
        "'delta': -1, 'include_instances': ['%s'], 'exclude_instances': ['%s']"
            .formatted(vm, ids("app").get(0)),
        "both included and excluded");
    refuses(
        "app",
        "'delta': -1, 'scale_compute': true, 'exclude_instances': ['%s']".formatted(vm),
        "scale 'vm' itself");

    assertThat(fixture.journal()).hasSize(events);
  }

  private void refuses(String entity, String more, String... said) {
    assertThatThrownBy(() -> scale(entity, more))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll(said);
  }

  @Test
  void oneIdNeedsNoList() {
    scale("vm", "'delta': 1");
    String oldest = ids("vm").get(0);

    scale("vm", "'delta': -1, 'include_instances': '%s'".formatted(oldest));

    assertThat(ids("vm")).hasSize(1).doesNotContain(oldest);
  }

  @Test
  void oneMoreInstanceCostsTheSameEventsHoweverManyThereAre() {
    int amongFew = eventsOfOneMoreApp();
    scale("app", "'delta': 100");

    assertThat(eventsOfOneMoreApp()).isEqualTo(amongFew);
  }

  private int eventsOfOneMoreApp() {
    int before = fixture.journal().size();
    scale("app", "'delta': 1");
    return fixture.journal().size() - before;
  }
}
