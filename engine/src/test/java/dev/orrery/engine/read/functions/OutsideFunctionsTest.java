package dev.orrery.engine.read.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Label;
import dev.orrery.api.Outputs;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.bundle.Bundle;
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
import org.junit.jupiter.params.provider.ValueSource;

/** Labels, and the functions that read them and other deployments. */
class OutsideFunctionsTest {
  private static final String NODE =
      """
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {start: test.count}
      """;
  private static final String DATABASE =
      NODE
          + """
          capabilities:
            address: {value: {port: {get_attribute: [app, port]}}}
          outputs:
            users: {value: [{get_consumers: ids}, {get_consumers: names}, {get_consumers: count}]}
          """;
  private static final String LABELLED =
      NODE
          + """
          inputs:
            tier: {default: gold}
          labels:
            Tier: {values: [{get_input: tier}]}
            zone: {values: [west, east]}
          deployment_settings:
            display_name: {concat: [{get_sys: [deployment, id]}, ' in ', {get_input: tier}]}
          """;
  private static final Label BLUE = new Label("team", "blue");

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void script() {
    fixture.task(
        "count",
        call -> {
          EngineFixture.raise(EngineFixture.own(call), "port");
          return Outcome.done();
        });
  }

  private static DeploymentRequest named(String id) {
    return DeploymentRequest.of(id, "tester");
  }

  private DeploymentInfo apply(DeploymentRequest request, String blueprint) {
    Bundle bundle = EngineFixture.bundle(folder, blueprint);
    return fixture.await(orrery -> orrery.deployments().apply(bundle, request)).value();
  }

  private ExecutionInfo run(String id, String workflow) {
    return fixture.execute(ExecutionRequest.of(id, workflow, "tester"));
  }

  private Outputs outputs(String id) {
    return fixture.await(orrery -> orrery.deployments().outputs(id));
  }

  private static String output(String value) {
    return NODE + "outputs: {it: {value: " + value + "}}\n";
  }

  private static Arguments tier(String name) {
    return Arguments.of(Value.Dict.EMPTY.with("tier", Value.of(name)));
  }

  @Test
  void aDeploymentHasItsBlueprintsLabelsAndTheGivenOnes() {
    DeploymentInfo made = apply(named(EngineFixture.ID).withLabels(List.of(BLUE)), LABELLED);

    assertThat(made.labels()).hasToString("[team:blue, tier:gold, zone:east, zone:west]");
    assertThat(made.displayName()).isEqualTo("demo in gold");
    assertThat(apply(named("other").withDisplayName("Mine"), LABELLED).displayName())
        .isEqualTo("Mine");
  }

  @Test
  void labelsChangeAtAnyTimeAndOnlyAChangeIsJournaled() {
    fixture.taking("count", Duration.ofMinutes(1)).deploy(folder, LABELLED);
    String install = fixture.startUntil("install", "app.start");
    fixture.await(orrery -> orrery.deployments().addLabels(EngineFixture.ID, List.of(BLUE), "ann"));
    fixture.drive(install);

    for (int i = 0; i < 2; i++) {
      assertThat(
              fixture
                  .await(
                      orrery ->
                          orrery
                              .deployments()
                              .replaceLabels(EngineFixture.ID, List.of(BLUE), "ann"))
                  .labels())
          .containsExactly(BLUE);
    }

    assertThat(fixture.journal())
        .filteredOn(row -> row.type().equals("deployment-labelled"))
        .hasSize(2);
    fixture.assertVerifies();
  }

  @Test
  void newInputsChangeWhatTheBlueprintGaveAndKeepWhatPeopleDid() {
    apply(named(EngineFixture.ID).withLabels(List.of(BLUE)), LABELLED);
    assertThat(apply(named(EngineFixture.ID).withInputs(tier("iron")), LABELLED).valuesOf("tier"))
        .containsExactly("iron");
    fixture.execute("install");

    UpdateRequest update = UpdateRequest.of(EngineFixture.ID, "tester").withInputs(tier("tin"));
    fixture.drive(
        fixture.await(orrery -> orrery.deployments().update(update)).value().execution().id());

    DeploymentInfo after = fixture.await(orrery -> orrery.deployments().get(EngineFixture.ID));
    assertThat(after.labels()).hasToString("[team:blue, zone:east, zone:west, tier:tin]");
    assertThat(after.displayName()).isEqualTo("demo in tin");
    fixture.assertVerifies();
  }

  @Test
  void aLabelThatIsNoTextIsRefusedAndNothingIsStored() {
    assertThatThrownBy(
            () -> apply(named(EngineFixture.ID).withInputs(tier("two\nlines")), LABELLED))
        .hasMessageContaining("the label 'tier'");
    assertThat(fixture.journal()).isEmpty();
  }

  @Test
  void anUpdateToALabelThatIsNotAllowedIsRefusedBeforeItStarts() {
    apply(named(EngineFixture.ID), LABELLED);
    UpdateRequest update = UpdateRequest.of(EngineFixture.ID, "tester").withInputs(tier(""));

    assertThatThrownBy(() -> fixture.await(orrery -> orrery.deployments().previewUpdate(update)))
        .hasMessageContaining("the label 'tier'");
    assertThatThrownBy(() -> fixture.await(orrery -> orrery.deployments().update(update)))
        .hasMessageContaining("the label 'tier'");
  }

  @Test
  void functionsReadTheDeploymentsOwnFactsAlsoInAnAudit() {
    apply(
        named(EngineFixture.ID).withLabels(List.of(BLUE)).withDisplayName("Shop"),
        output(
            "[{get_label: team}, {get_label: [Team, 0]}, {get_sys: [deployment, name]},"
                + " {get_sys: [deployment, owner]}, {get_sys: [tenant, name]}]"));
    Value expected =
        EngineFixture.json("{'it': [['blue'], 'blue', 'Shop', 'tester', 'default_tenant']}");

    assertThat(outputs(EngineFixture.ID).values()).isEqualTo(expected);
    assertThat(audited().values()).isEqualTo(expected);
  }

  private Outputs audited() {
    return fixture
        .await(orrery -> orrery.audit(EngineFixture.ID))
        .state(new Moment.Latest())
        .outputs();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{get_capability: [db, address, port]}",
        "{get_capability: [{get_label: [csys-obj-parent, 0]}, address, port]}",
        "{get_environment_capability: [address, port]}"
      })
  void aDeploymentThatReadsAnotherIsItsConsumerWhileItIsLive(String call) {
    apply(named("db"), DATABASE);
    run("db", "install");
    apply(
        named(EngineFixture.ID)
            .withDisplayName("Shop")
            .withLabels(List.of(new Label(Label.PARENT, "db"))),
        output(call));
    fixture.execute("install");

    assertThat(outputs(EngineFixture.ID).values()).isEqualTo(EngineFixture.json("{'it': 1}"));
    assertThat(audited().errors().get("it")).contains("unknown");
    assertThat(outputs("db").values())
        .isEqualTo(EngineFixture.json("{'users': [['demo'], ['Shop'], 1]}"));
    assertThatThrownBy(() -> run("db", "uninstall")).hasMessageContaining("is used by demo");

    fixture.execute("uninstall");
    assertThat(run("db", "uninstall").status()).isEqualTo(ExecutionStatus.TERMINATED);
  }

  @Test
  void capabilitiesThatReadEachOtherAreAnError() {
    String reading = "capabilities: {c: {value: {get_capability: [%s, c]}}}\n";
    apply(named("a"), NODE + reading.formatted("b"));
    apply(named("b"), NODE + reading.formatted("a"));

    assertThat(fixture.await(orrery -> orrery.deployments().capabilities("a")).errors().get("c"))
        .contains("in a cycle: b.c -> a.c -> b.c");
  }

  @Test
  void aSimulationMakesUpADeploymentThatItLacksButNoCapabilityOfOneThatItHas() {
    fixture.deploy(folder, output("{get_capability: [db, colour]}"));
    assertThat(outputs(EngineFixture.ID).values())
        .isEqualTo(EngineFixture.json("{'it': '<get_capability: db, colour>'}"));

    apply(named("db"), DATABASE);
    assertThat(outputs(EngineFixture.ID).errors().get("it"))
        .contains("'db' has no capability 'colour'");
  }
}
