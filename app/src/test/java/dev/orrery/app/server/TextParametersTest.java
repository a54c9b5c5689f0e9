package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

/** {@code cfy} sends every {@code key=value} as text. */
class TextParametersTest extends WithServer {
  private static final String SCALE =
      "'workflow_id': 'scale', 'parameters': {'scalable_entity_name': 'app', 'delta': '%s'}";

  private void deploy() {
    String blueprint =
        ShopBlueprint.HEAD.formatted("")
            + """
            inputs: {port: {type: integer}, wipe: {default: true}, code: {type: string}}
            node_templates: {app: {type: cloudify.nodes.Root}}
            """;
    client.upload("app", ApiClient.zip("blueprint.yaml", blueprint), "{}").is(201);
    client
        .send(
            "PUT deployments/app",
            "{'blueprint_id': 'app', 'inputs': {'port': '80', 'wipe': 'false', 'code': '007'}}")
        .is(201);
  }

  @Test
  void textIsReadByItsTypeOnEveryRoute() throws InterruptedException {
    deploy();
    client.run("app", "install");
    String byTwo = SCALE.formatted("2");

    JsonNode update =
        client
            .send("POST deployment-updates/app/update/initiate", "{'inputs': {'port': '81'}}")
            .is(200);
    client.ended(update.get("execution_id").asText());
    assertThat(client.get("deployments/app").get("inputs").toString())
        .isEqualTo("{\"port\":81,\"wipe\":false,\"code\":\"007\"}");

    JsonNode simulation =
        client.send("POST /orrery/v1/deployments/app/simulations", "{" + byTwo + "}").is(200);
    assertThat(simulation.get("node_instances")).hasSize(3);

    String schedule = " execution-schedules/grow?deployment_id=app";
    JsonNode made =
        client.send("PUT" + schedule, "{'since': '2999-01-01 00:00', " + byTwo + "}").is(201);
    JsonNode changed = client.send("PATCH" + schedule, "{" + SCALE.formatted("3") + "}").is(201);
    assertThat(made.at("/parameters/delta").intValue()).isEqualTo(2);
    assertThat(changed.at("/parameters/delta").intValue()).isEqualTo(3);

    JsonNode scale =
        client.send("POST executions", "{'deployment_id': 'app', " + byTwo + "}").is(201);
    client.ended(scale.get("id").asText());
    assertThat(client.list("node-instances", "state"))
        .containsExactly("started", "started", "started");
    assertThat(
            client
                .send("POST executions", "{'deployment_id': 'app', " + SCALE.formatted("x") + "}")
                .refused(400, "illegal_execution_parameters_error"))
        .contains("'delta' must be an integer");
  }

  @Test
  void aRangeLeavesOutNulls() {
    deploy();
    client
        .send(
            "PUT execution-schedules/once?deployment_id=app",
            "{'workflow_id': 'install', 'since': '2999-01-01 00:00'}")
        .is(201);
    String before = "execution-schedules?_range=%s,,3000-01-01T00:00:00";

    assertThat(client.list(before.formatted("since"), "id")).containsExactly("once");
    assertThat(client.list(before.formatted("until"), "id")).isEmpty();
  }
}
