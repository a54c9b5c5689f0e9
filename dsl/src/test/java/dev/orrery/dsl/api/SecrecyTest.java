package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.instantiate;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecrecyTest {
  private static final Secrecy KEYLESS = Secrecy.keyless(Pattern.compile("^dsn$"));
  private static Plan plan;

  @BeforeAll
  static void compile(@TempDir Path folder) {
    plan =
        TestBlueprints.plan(
            folder,
            """
            data_types:
              Login: {properties: {user: {default: SHOWN1}, password: {type: string, default: LEAK}}}
            inputs:
              quiet: {hidden: true, default: LEAK-long-enough, constraints: [{min_length: 12}]}
              pin: {type: integer, default: 424242}
              dsn: {default: LEAK, constraints: [{valid_values: [LEAK, LEAK2]}]}
              login: {type: Login}
              database: {default: "mysql://u:LEAK@db"}
              nested: {default: [{api_key: LEAK, region: SHOWN2}]}
            node_types:
              App: {derived_from: cloudify.nodes.Root, properties: {password: {}, command: {}, token: {}}}
            node_templates:
              token:
                type: App
                properties:
                  password: {concat: [LEAK, "1"]}
                  command: {concat: ["login ", {get_property: [SELF, password]}]}
                  token: {get_secret: SHOWN3}
                interfaces:
                  test: {rotate_token: {implementation: p.run, inputs: {env: {DB_PASS: LEAK, A: SHOWN4}}}}
            plugins:
              p: {executor: central_deployment_agent, install: false}
            workflows:
              rotate_token: {mapping: p.run, parameters: {secret: {default: LEAK}, b: {default: SHOWN5}}}
            outputs:
              admin_password: {value: LEAK}
            """);
  }

  @Test
  void aMaskedPlanHoldsNoCredentialAndCanStillBeInstantiated() {
    byte[] stored = StoredPlans.write(KEYLESS.masked(plan));

    assertThat(new String(stored, UTF_8))
        .doesNotContain("LEAK", "424242")
        .contains("SHOWN1", "SHOWN2", "SHOWN3", "SHOWN4", "SHOWN5");
    assertThat(
            instantiate(StoredPlans.readPlan(stored), "login: {user: me}")
                .orElseThrow()
                .instances())
        .hasSize(1);
  }

  @Test
  void writtenCredentialsAreEncryptedWhereverTheyFlow() {
    Topology topology =
        BlueprintCompiler.instantiate(plan, Value.Dict.EMPTY, name -> name + "_1", KEYLESS)
            .orElseThrow();

    assertThat(
            List.of(topology.inputs(), topology.plan().nodes(), topology.plan().outputs())
                .toString())
        .doesNotContain("LEAK", "424242")
        .contains("SHOWN1", "SHOWN2", "SHOWN3", "SHOWN4");
  }
}
