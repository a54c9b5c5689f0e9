package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypesTest {
  private static final String SERVER =
      """
      plugins: {p: {executor: central_deployment_agent, install: false}}
      node_types:
        Base:
          interfaces: {life: {create: p.base.create, stop: {implementation: p.base.stop, max_retries: 9}}}
        Server:
          derived_from: Base
          interfaces:
            life:
              stop: p.server.stop
              start:
                implementation: p.server.start
                inputs: {port: {default: 80}, user: {default: www}}
                max_retries: 3
                retry_interval: 0.5
      """;

  @TempDir Path folder;

  private Map<String, Operation> operations(String overrides) {
    return TestBlueprints.plan(
            folder,
            SERVER + "node_templates: {n: {type: Server, interfaces: {life: " + overrides + "}}}")
        .nodes()
        .get("n")
        .operations();
  }

  @Test
  void aTypeReplacesItsParentsOperationWhole() {
    Map<String, Operation> operations = operations("{}");

    assertThat(operations.get("life.create").task()).isEqualTo("base.create");
    assertThat(operations.get("life.stop").task()).isEqualTo("server.stop");
    assertThat(operations.get("life.stop").maxRetries()).isEmpty();
  }

  @Test
  void aTemplateOverlaysTheSameImplementation() {
    Operation start =
        operations("{start: {inputs: {port: 81, extra: 1}, timeout: 60}}").get("life.start");

    assertThat(Expression.asWritten(start.inputs()))
        .isEqualTo(value("{port: 81, user: www, extra: 1}"));
    assertThat(start.maxRetries()).contains(3);
    assertThat(start.retryInterval()).contains(Duration.ofMillis(500));
    assertThat(start.timeout()).contains(Duration.ofMinutes(1));
    assertThat(start.executor()).isEqualTo(Executor.CENTRAL);
  }

  @Test
  void anotherImplementationInheritsNothing() {
    Operation start = operations("{start: p.other}").get("life.start");

    assertThat(start.inputs()).isEmpty();
    assertThat(start.maxRetries()).isEmpty();
  }

  @Test
  void anEmptyOverrideUnmapsTheOperation() {
    assertThat(operations("{start: {}, stop: ~}")).containsOnlyKeys("life.create");
  }

  @Test
  void filesUrlsAndTextOfSeveralLinesAreScripts() {
    TestBlueprints.write(folder.resolve("p.create.sh"), "");

    Map<String, Operation> operations =
        operations("{create: p.create.sh, start: 'https://example.org/s.sh', stop: \"a\\nb\"}");

    assertThat(operations.values())
        .allMatch(each -> each.plugin().equals("script") && each.executor() == Executor.AUTO);
    assertThat(operations.values())
        .extracting(each -> (Value) Expression.asWritten(each.inputs()))
        .containsExactly(
            value("script_path: p.create.sh"),
            value("script_source: \"a\\nb\""),
            value("script_path: https://example.org/s.sh"));
  }

  @Test
  void dataTypedValuesAreCompletedFieldByFieldAndPlainDictsAreReplaced() {
    Plan plan =
        TestBlueprints.plan(
            folder,
            """
        data_types:
          Endpoint: {properties: {host: {default: localhost}, port: {default: 1}, tls: {type: Tls}, note: {required: false}}}
          Tls: {properties: {verify: {default: true}, version: {default: 2}}}
        node_types:
          Base: {properties: {at: {type: Endpoint, default: {port: 2}}, tags: {default: {a: 1}}}}
          Derived: {derived_from: Base, properties: {at: {type: Endpoint, default: {host: inner}}}}
        node_templates:
          n: {type: Derived, properties: {at: {tls: {version: 3}}, tags: {b: 2}}}
        """);

    assertThat(Expression.asWritten(plan.nodes().get("n").properties()))
        .isEqualTo(
            value("{at: {host: inner, port: 2, tls: {verify: true, version: 3}}, tags: {b: 2}}"));
  }

  @Test
  void anExternalResourceNeedsNoOtherProperties() {
    Plan plan =
        TestBlueprints.plan(
            folder,
            "node_templates: {manager: {type: cloudify.nodes.CloudifyManager, properties: {use_external_resource: true}}}");

    assertThat(plan.nodes().get("manager").properties()).doesNotContainKey("cloudify_packages");
  }

  @Test
  void aScheduleIsPlannedInUtcAndKeepsItsZone() {
    Plan plan =
        TestBlueprints.plan(
            folder,
            """
        deployment_settings:
          default_schedules:
            nightly: {workflow: heal, since: '2030-1-1 0:30', until: +2 weeks, timezone: Europe/Paris}
        """);

    assertThat(plan.settings().deployment().get("default_schedules").asWritten())
        .isEqualTo(
            value(
                "nightly: {workflow: heal, since: '2029-12-31 23:30:00', until: +2 weeks, timezone: Europe/Paris}"));
    assertThat(CloudifyJson.of(plan).display()).contains("23:30:00").doesNotContain("Paris");
  }
}
