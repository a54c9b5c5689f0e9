package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperateTest {
  private static final String CHAIN =
      """
      dsl_definitions:
        - &quick
          cloudify.interfaces.lifecycle: {start: test.op, stop: test.op, pull: test.op}
          ops:
            flush: {implementation: test.op, inputs: {level: low}}
            dump: test.op
          backup: {dump: test.op}
      node_templates:
        web:
          type: cloudify.nodes.WebServer
          instances: {deploy: 2}
          interfaces: *quick
          relationships: [{type: cloudify.relationships.depends_on, target: proxy}]
        proxy:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.monitoring: {start: test.op}}
          relationships: [{type: cloudify.relationships.depends_on, target: db}]
        db:
          type: cloudify.nodes.DBMS
          interfaces:
            cloudify.interfaces.lifecycle: {start: test.slow, stop: test.slow}
            ops: {flush: test.slow}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void install() {
    fixture.taking("slow", Duration.ofMinutes(1)).deploy(folder, CHAIN);
    fixture.execute("install");
    fixture.runs().clear();
  }

  private ExecutionInfo typed(String workflow, String... namesAndTexts) {
    Arguments arguments = Arguments.none();
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      arguments = arguments.withText(namesAndTexts[i], namesAndTexts[i + 1]);
    }
    return fixture.execute(EngineFixture.request(workflow).withParameters(arguments));
  }

  private Duration between(String earlier, String later) {
    return Duration.between(fixture.runs(earlier).get(0).at(), fixture.runs(later).get(0).at());
  }

  private List<String> inputsOf(String label, String name) {
    return fixture.runs(label).stream()
        .map(run -> run.invocation().inputs().get(name).orElse(Value.none()).display())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"true, PT1M", "false, PT0S", "False, PT0S"})
  void orderPassesThroughAnInstanceThatIsFilteredOut(String inOrder, Duration wait) {
    typed(
        "execute_operation",
        "operation",
        "ops.flush",
        "type_names",
        "cloudify.nodes.SoftwareComponent",
        "run_by_dependency_order",
        inOrder);

    assertThat(fixture.labels()).containsExactlyInAnyOrder("db.flush", "web.flush", "web.flush");
    assertThat(between("db.flush", "web.flush")).isEqualTo(wait);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"web|2", "db,web|3", " db , web |3", "[db, web]|3", "[\"db\"]|1", "[]|3"})
  void aFilterIsReadAsPeopleTypeIt(String text, int runs) {
    typed("stop", "node_ids", text);

    assertThat(fixture.runs()).hasSize(runs);
  }

  @Test
  void anEmptyTextIsNotTakenForEveryNode() {
    assertThatThrownBy(() -> typed("stop", "node_ids", "")).hasMessageContaining("node_ids");
    assertThatThrownBy(() -> typed("stop", "node_ids", ",")).hasMessageContaining("node_ids");
  }

  @Test
  void filtersMustAllMatch() {
    String one = fixture.instances("web").get(1).id();
    fixture.execute(
        "pull",
        "{'node_ids': 'web', 'node_instance_ids': ['%s', '%s']}"
            .formatted(one, fixture.instance("db").id()));

    assertThat(fixture.runs())
        .extracting(run -> run.invocation().subject().runner().id())
        .containsExactly(one);
  }

  @Test
  void aKwargReplacesAnInputOnlyWhereThatIsAllowed() {
    ExecutionInfo refused =
        typed("execute_operation", "operation", "flush", "operation_kwargs", "{level: high}");
    assertThat(refused.status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(refused.error().orElseThrow()).contains("level", "'web'", "allow_kwargs_override");
    assertThat(fixture.runs()).isEmpty();

    typed(
        "execute_operation",
        "operation",
        "flush",
        "operation_kwargs",
        "{level: mid}",
        "node_ids",
        "db");
    typed(
        "execute_operation",
        "operation",
        "flush",
        "operation_kwargs",
        "{level: high}",
        "allow_kwargs_override",
        "true");
    assertThat(inputsOf("db.flush", "level")).containsExactly("mid", "high");
    assertThat(inputsOf("web.flush", "level")).containsExactly("high", "high");
  }

  @ParameterizedTest
  @CsvSource({
    "start, db.start web.start web.start",
    "lifecycle.start, db.start web.start web.start",
    "monitoring.start, proxy.start",
    "backup.dump, web.dump web.dump",
    "configure, ''"
  })
  void anOperationMayGoByAShortName(String name, String labels) {
    ExecutionInfo run =
        typed("execute_operation", "operation", name, "run_by_dependency_order", "true");

    assertThat(run.status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(String.join(" ", fixture.labels())).isEqualTo(labels);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "execute_operation|operation|ops.flsh|ops.flush",
        "execute_operation|operation|dump|backup.dump",
        "restart|node_ids|cache|web, proxy, db",
        "check_status|type_names|WebServer|cloudify.nodes.WebServer",
        "rollback|node_instance_ids|db|db_",
        "heal|node_instance_id|db|db_"
      })
  void whatCannotBeMeantIsRefusedWithTheChoices(
      String workflow, String name, String text, String choices) {
    int rows = fixture.journal().size();

    assertThatThrownBy(() -> typed(workflow, name, text))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(choices);
    assertThat(fixture.journal()).hasSize(rows);
  }

  @Test
  void restartStopsAllTargetsFirstThenStartsAllAndChangesNoState() {
    fixture.execute("restart", "{'stop_parms': {'mode': 'drain'}}");

    assertThat(fixture.labels())
        .containsExactly("db.stop", "web.stop", "web.stop", "db.start", "web.start", "web.start");
    assertThat(inputsOf("db.stop", "mode")).containsExactly("drain");
    assertThat(inputsOf("db.start", "mode")).containsExactly("null");
    assertThat(fixture.instances())
        .extracting(NodeInstanceInfo::state)
        .containsOnly(InstanceState.STARTED);
  }

  @Test
  void aFailedStopHoldsBackItsSourcesAndEveryStart() {
    fixture.task("slow", any -> Outcome.aborted("stuck"));

    assertThat(fixture.execute("restart").status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(fixture.labels()).containsExactly("db.stop");
  }
}
