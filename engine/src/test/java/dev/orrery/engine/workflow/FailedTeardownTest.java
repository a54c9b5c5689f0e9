package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of an instance whose {@code stop} or {@code delete} fails, or that is down. */
class FailedTeardownTest {
  private static final String BLUEPRINT =
      """
      node_types:
        Thing:
          derived_from: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              {create: test.op, configure: test.op, start: test.op, stop: test.op, delete: test.op}
            cloudify.interfaces.validation: {check_status: test.op}
      node_templates:
        vm: {type: Thing}
        app: {type: Thing, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  private final Map<String, Integer> failures = new HashMap<>();

  @BeforeEach
  void deploy(@TempDir Path folder) {
    fixture.task(
        "op",
        call ->
            failures.merge(fixture.labels().get(fixture.labels().size() - 1), -1, Integer::sum) >= 0
                ? Outcome.failed("no")
                : Outcome.done());
    fixture.deploy(folder, BLUEPRINT);
  }

  /** Runs a workflow in which these operations fail for good. */
  private ExecutionInfo run(String workflow, String parameters, String... failing) {
    failures.clear();
    Stream.of(failing).forEach(label -> failures.put(label, 99));
    fixture.runs().clear();
    return fixture.execute(workflow, parameters);
  }

  private String states() {
    return fixture.instance("vm").state().label() + " " + fixture.instance("app").state().label();
  }

  @Test
  void aHealRetriesADeleteAndCreatesNothingWhileThatFails() {
    run("install", "{}");

    assertThat(run("heal", "{}", "app.check_status", "app.stop", "app.delete").error()).isPresent();
    assertThat(fixture.runs("app.stop")).hasSize(1);
    assertThat(fixture.runs("app.delete")).hasSize(3);
    assertThat(states()).isEqualTo("started deleting");

    assertThat(run("heal", "{}").error()).isEmpty();
    assertThat(fixture.labels())
        .containsSubsequence("app.delete", "app.create")
        .doesNotContain("vm.stop");
    assertThat(fixture.instance("app").systemProperties().get("pending_update")).isEmpty();
  }

  @Test
  void aHealGivesUpOnADeleteWhenTheUserSaysSo() {
    run("install", "{}");

    assertThat(run("heal", "{'ignore_failure': true}", "app.check_status", "app.delete").error())
        .isEmpty();
    assertThat(states()).isEqualTo("started started");
  }

  @Test
  void aFailedDeleteIsIgnoredOnlyOnceTheContainerIsDeleted() {
    run("install", "{}");

    assertThat(run("heal", "{}", "vm.check_status", "app.delete", "vm.delete").error()).isPresent();
    assertThat(states()).isEqualTo("deleting deleting");

    assertThat(run("heal", "{}", "app.delete").error()).isEmpty();
    assertThat(states()).isEqualTo("started started");
    fixture.assertVerifies();
  }

  @Test
  void aHealLeavesAloneWhatAnUninstallHasReached() {
    run("install", "{}");
    run("uninstall", "{}", "vm.delete");

    assertThat(run("heal", "{'force_reinstall': true}").error()).isEmpty();
    assertThat(fixture.labels()).isEmpty();
    assertThatThrownBy(
            () -> run("heal", "{'node_instance_id': '%s'}".formatted(fixture.instance("app").id())))
        .hasMessageContaining("run install");
  }

  @ParameterizedTest
  @CsvSource({
    "nothing,    app.stop,   app.configure app.start",
    "nothing,    app.delete, app.delete app.create app.configure app.start",
    "app.create, app.stop,   app.create app.configure app.start"
  })
  void anInstallAfterAFailedUninstallCreatesOnlyWhatIsNotThere(
      String inInstall, String inUninstall, String then) {
    run("install", "{}", inInstall);
    run("uninstall", "{}", inUninstall);

    assertThat(run("install", "{}").error()).isEmpty();
    assertThat(fixture.labels()).containsExactly(then.split(" "));
    assertThat(fixture.instance("app").systemProperties()).isEqualTo(Value.Dict.EMPTY);
  }

  @Test
  void aRollbackFailsWithItsDeleteUnlessTheUserSaysOtherwise() {
    run("install", "{}", "app.configure");

    assertThat(run("rollback", "{}", "app.delete").error()).isPresent();
    assertThat(states()).isEqualTo("started deleting");
    assertThat(run("rollback", "{'ignore_failure': true}", "app.delete").error()).isEmpty();
    assertThat(states()).isEqualTo("started uninitialized");
  }

  @Test
  void aFailedScaleOutKeepsWhatItCannotDelete() {
    run("install", "{}");

    ExecutionInfo ended =
        run("scale", "{'scalable_entity_name': 'app'}", "app.configure", "app.delete");

    assertThat(ended.error().orElseThrow()).contains("the new instances stay");
    assertThat(fixture.instances("app")).hasSize(2);
  }

  @Test
  void aScaleOutPutsNothingIntoAHalfMadeContainer() {
    run("install", "{}", "vm.configure");

    assertThatThrownBy(() -> run("scale", "{'scalable_entity_name': 'app'}"))
        .hasMessageContaining("which is not started");
  }

  @Test
  void aResumeCreatesNothingOverWhatItCannotDelete() {
    String id = run("install", "{}", "app.create").id();
    failures.put("app.delete", 3);
    fixture.runs().clear();

    assertThat(fixture.resume(id, false).error().orElseThrow()).contains("cannot be removed");
    assertThat(fixture.labels()).containsOnly("app.delete");

    failures.clear();
    assertThat(fixture.resume(id, false).error()).isEmpty();
    fixture.assertVerifies();
  }

  @Test
  void aCheckGetsTheRetryThatItAsksFor() {
    run("install", "{}");
    fixture.task(
        "op",
        call -> call.retryNumber() == 0 ? Outcome.retry("later", Duration.ZERO) : Outcome.done());

    assertThat(run("check_status", "{}").error()).isEmpty();
  }
}
