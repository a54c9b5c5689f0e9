package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.Digest;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.rest.support.Futures;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code cfy} asks as it runs workflows, and Orrery's own routes about them. */
class WorkflowRoutesTest extends WithServer {
  private static final String OWN = "/orrery/v1/deployments/dep/";

  @BeforeEach
  void deploy() {
    ShopBlueprint.deploy(client, "dep", gate);
  }

  private String held() throws Exception {
    Files.createFile(gate);
    String id = client.start("dep", "install");
    OrreryProcess.await(
        () -> client.list("events?execution_id=" + id, "message").contains("starting"));
    return id;
  }

  @Test
  void eventsCanBePagedWhileTheyComeAndAreWholeAtTheEnd() throws Exception {
    String id = held();
    String events =
        "events?type=cloudify_event&type=cloudify_log&_sort=reported_timestamp&execution_id=" + id;
    List<String> tailed = new ArrayList<>(client.list(events, "message"));
    Files.delete(gate);
    client.ended(id);
    tailed.addAll(client.list(events + "&_size=100&_offset=" + tailed.size(), "message"));

    assertThat(tailed)
        .isEqualTo(client.list(events, "message"))
        .startsWith("Starting 'install' workflow execution")
        .containsSubsequence(
            "Task started 'cloudify.interfaces.lifecycle.start'",
            "starting",
            "Task succeeded 'cloudify.interfaces.lifecycle.start'")
        .endsWith("'install' workflow execution succeeded");
    assertThat(client.get(events).get("items"))
        .allSatisfy(
            event ->
                assertThat(event.fieldNames())
                    .toIterable()
                    .contains(
                        "deployment_id",
                        "execution_id",
                        "workflow_id",
                        "node_name",
                        "node_instance_id",
                        "operation",
                        "error_causes",
                        "source_id",
                        "target_id"));
    assertThat(
            client.list(
                "events?deployment_id=dep&type=cloudify_log&node_id=db&message.text=START&_range=@timestamp,2000-01-01T00:00:00,",
                "level"))
        .containsExactly("info");
  }

  @Test
  void eventsNameTheNodeOfAnInstanceThatIsGone() throws Exception {
    client.run("dep", "install");
    String scale =
        "{'deployment_id': 'dep', 'workflow_id': 'scale', 'parameters': {'scalable_entity_name': 'web', 'delta': -1}}";
    String gone = client.list("node-instances?node_id=web", "id").get(0);
    client.ended(client.send("POST executions", scale).is(201).get("id").asText());

    assertThat(client.list("node-instances", "node_id")).containsExactly("db");
    assertThat(client.list("events?node_id=web", "node_instance_id")).containsOnly(gone);
  }

  @Test
  void outputsNodesAndInstancesShowWhatWasInstalled() throws Exception {
    client.run("dep", "install");

    assertThat(client.get("deployments/dep/outputs").at("/outputs/port").asText())
        .isEqualTo("p5432");
    assertThat(client.get("deployments/dep/capabilities").at("/capabilities/greeting").asText())
        .isEqualTo("hello");
    assertThat(client.get("deployments/dep?_include=deployment_status").toString())
        .contains("good");
    JsonNode node =
        client.get("nodes?deployment_id=dep&id=db&_instance_counts=True").at("/items/0");
    assertThat(node.at("/type_hierarchy/0").asText()).isEqualTo("cloudify.nodes.Root");
    assertThat(node.get("operations").has("start")).isTrue();
    assertThat(node.get("actual_number_of_instances").asInt()).isOne();
    assertThat(client.list("node-instances?_sort=-node_id&state=started", "node_id"))
        .containsExactly("web", "db");
  }

  @Test
  void aStartThatLacksASecretIsRefusedWithCloudifysCode() {
    String node =
        """
          needy:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                start: {implementation: start.sh, inputs: {word: {get_secret: gone}}}
        """;
    client.send("PUT secrets/gone", "{'value': 'for now'}").is(200);
    client.upload("needy", ShopBlueprint.archive(node), "{}").is(201);
    client.send("PUT deployments/x", "{'blueprint_id': 'needy', 'inputs': {'gate': 'a'}}").is(201);
    client.send("DELETE secrets/gone").refused(409, "conflict_error");
    assertThat(client.send("GET secrets/gone/users").is(200).at("/items/0/node_ids/0").asText())
        .isEqualTo("needy");
    client.send("DELETE secrets/gone?force=true").is(204);

    client
        .send("POST executions", "{'deployment_id': 'x', 'workflow_id': 'install'}")
        .refused(400, "unknown_deployment_secret_error");
  }

  @Test
  void aStartIsRefusedWithCloudifysCodes() throws Exception {
    String body = "{'deployment_id': 'dep', 'workflow_id': '%s', %s}";

    client
        .send("POST executions", body.formatted("absent", "'force': false"))
        .refused(400, "nonexistent_workflow_error");
    client
        .send("POST executions", body.formatted("install", "'parameters': {'odd': 1}"))
        .refused(400, "illegal_execution_parameters_error");
    client
        .send("POST executions", body.formatted("uninstall", "'force': false"))
        .refused(400, "unavailable_workflow_error");
    assertThat(
            client
                .send(
                    "POST executions",
                    body.formatted(
                        "install",
                        "'dry_run': 'true', 'allow_custom_parameters': true, 'parameters': {'odd': 1}"))
                .is(201)
                .get("is_dry_run")
                .asBoolean())
        .isTrue();
    assertThat(client.list("node-instances", "state")).containsOnly("uninitialized");
    held();
    client
        .send("POST executions", body.formatted("stop", "'queue': 'false'"))
        .refused(400, "existing_running_execution_error");
    ApiClient once = client.with("Idempotency-Key", "k");
    JsonNode queued =
        once.send("POST executions", body.formatted("stop", "'queue': 'True'")).is(201);
    assertThat(queued.get("status").asText()).isEqualTo("queued");
    assertThat(
            once.send("POST executions", body.formatted("stop", "'queue': true")).is(201).get("id"))
        .isEqualTo(queued.get("id"));
    once.send("POST executions", body.formatted("uninstall", "'queue': true"))
        .refused(409, "conflict_error");
  }

  @Test
  void anExecutionIsKilledAndResumedUnderItsId() throws Exception {
    String id = held();
    String act = "POST executions/" + id;

    assertThat(client.send(act, "{'action': 'resume'}").is(200).get("status").asText())
        .isEqualTo("started");
    assertThat(client.send(act, "{'action': 'cancel'}").is(200).get("status").asText())
        .isEqualTo("cancelling");
    client.send(act, "{'action': 'kill'}").is(200);
    assertThat(client.ended(id).get("error").asText()).isEmpty();
    client.send(act, "{'action': 'cancel'}").refused(400, "illegal_action_error");
    Files.delete(gate);
    client.send(act, "{'action': 'force-resume'}").is(200);
    assertThat(client.ended(id).get("status").asText()).isEqualTo("terminated");
    client.send(act, "{'action': 'resume'}").refused(409, "conflict_error");
  }

  @Test
  void anInstanceIsEditedUnlessItsVersionIsOlder() throws Exception {
    client.run("dep", "install");
    JsonNode db = client.get("node-instances?node_id=db&deployment_id=dep").at("/items/0");
    String edit = "PATCH node-instances/" + db.get("id").asText();
    int version = db.get("version").asInt();
    String body = "{'version': %d, 'runtime_properties': {'a': %d}}";

    assertThat(client.send(edit, body.formatted(version, 1)).is(200).get("version").asInt())
        .isEqualTo(version + 1);
    client.send(edit, body.formatted(version, 2)).refused(409, "conflict_error");
    client.send(edit, body.formatted(version + 2, 3)).is(200);
    assertThat(
            client
                .send(edit + "?force=True", body.formatted(1, 4))
                .is(200)
                .get("runtime_properties")
                .toString())
        .isEqualTo("{\"a\":4}");
    assertThat(
            client.list(
                "executions?deployment_id=dep&_include_system_workflows=False", "workflow_id"))
        .containsExactly("create_deployment_environment", "install");
    assertThat(
            client.get(OWN + "audit/why?instance=db&property=a").findValuesAsText("requested_by"))
        .containsExactly("admin", "admin", "admin");
  }

  @Test
  void anUpdateIsPreviewedRunAndListed() throws Exception {
    client.run("dep", "install");
    client
        .upload("next", ShopBlueprint.archive("  cache: {type: cloudify.nodes.Root}\n"), "{}")
        .is(201);
    String initiate = "POST deployment-updates/dep/update/initiate";

    JsonNode preview =
        client
            .send(initiate, "{'blueprint_id': 'next', 'preview': true, 'workflow_id': null}")
            .is(200);
    assertThat(preview.get("steps").toString().replace('"', '\''))
        .isEqualTo("[{'action':'add','entity_type':'node','entity_id':['nodes','cache']}]");
    assertThat(client.list("deployment-updates", "id")).isEmpty();
    JsonNode update =
        client.send(initiate, "{'blueprint_id': 'next', 'inputs': {'greeting': 'bye'}}").is(200);
    client.ended(update.get("execution_id").asText());

    assertThat(client.get("deployment-updates/" + update.get("id").asText()).get("state").asText())
        .isEqualTo("successful");
    assertThat(client.get("deployments/dep").at("/inputs/greeting").asText()).isEqualTo("bye");
    assertThat(client.list("nodes?deployment_id=dep", "id")).contains("cache");
  }

  @Test
  void aScheduleIsChangedInPartFiresAndGoesWithItsDeployment() throws Exception {
    String nightly = " execution-schedules/nightly?deployment_id=dep";
    client
        .send(
            "PUT" + nightly,
            "{'workflow_id': 'install', 'since': '2098-01-02T03:04:00', 'recurrence': '1 day', 'weekdays': [], 'rrule': null}")
        .is(201);

    assertThat(client.send("GET" + nightly).is(200).at("/all_next_occurrences/1").asText())
        .isEqualTo("2098-01-03 03:04:00");
    JsonNode disabled =
        client
            .send("PATCH" + nightly, "{'since': null, 'recurrence': null, 'enabled': false}")
            .is(201);
    assertThat(disabled.at("/rule/recurrence").asText()).isEqualTo("1 day");
    assertThat(disabled.get("next_occurrence").isNull()).isTrue();
    client
        .send("PATCH" + nightly, "{'rrule': 'FREQ=DAILY', 'count': 2}")
        .refused(400, "bad_parameters_error");
    client
        .send(
            "PATCH" + nightly,
            "{'since': '2098-03-29 09:00', 'timezone': 'Europe/Paris', 'enabled': true}")
        .is(201);
    JsonNode zoned = client.send("PATCH" + nightly, "{'recurrence': '2 days'}").is(201);
    assertThat(zoned.at("/all_next_occurrences/0").asText()).isEqualTo("2098-03-29 08:00:00");
    assertThat(zoned.at("/all_next_occurrences/1").asText()).isEqualTo("2098-03-31 07:00:00");
    client.send("PATCH" + nightly, "{'since': '+0min', 'enabled': true}").is(201);
    OrreryProcess.await(
        () -> client.list("execution-schedules", "latest_execution_status").contains("terminated"));

    client.send("DELETE deployments/dep?force=true").is(204);
    client.send("DELETE" + nightly).refused(404, "not_found_error");
  }

  @Test
  void whatARestartCutOffGoesOnByItself() throws Exception {
    String id = held();

    restart("");
    Files.delete(gate);

    assertThat(client.ended(id).get("status").asText()).isEqualTo("terminated");
  }

  @Test
  void theHistoryIsAuditedStreamedAndSimulated() throws Exception {
    String id = client.run("dep", "install");
    JsonNode events = client.get(OWN + "audit/events");

    assertThat(client.get(OWN + "audit/verify").get("events").asInt()).isEqualTo(events.size());
    assertThat(client.get(OWN + "audit/state?at=first").findValuesAsText("state"))
        .contains("uninitialized");
    assertThat(client.get(OWN + "audit/diff?from=first").findValuesAsText("after"))
        .contains("p5432");
    assertThat(client.get(OWN + "audit/timeline?execution_id=" + id).get("critical_path"))
        .hasSize(1);
    assertThat(client.send("GET " + OWN + "audit/export").text()).contains("orrery-audit-export");
    assertThat(client.send("GET " + OWN + "audit/report").text()).contains("<html");
    assertThat(
            client
                .send("POST " + OWN + "simulations", "{'workflow_id': 'reinstall', 'runs': 2}")
                .is(200)
                .at("/runs/count")
                .asInt())
        .isEqualTo(2);

    String lastButOne = events.get(events.size() - 2).get("position").asText();
    try (Stream<String> lines =
        ApiClient.HTTP
            .send(
                client.with("Last-Event-ID", lastButOne).to(OWN + "stream").build(),
                HttpResponse.BodyHandlers.ofLines())
            .body()) {
      client.start("dep", "uninstall");
      assertThat(
              lines
                  .filter(line -> line.startsWith("data: "))
                  .limit(2)
                  .map(line -> line.replaceAll(".*?\"type\":\"([a-z-]+).*", "$1")))
          .containsExactly("sealed", "execution-started");
    }
  }

  @Test
  void aPurgeLeavesNothingOfTheDeploymentAndItsIdCanBeUsedAgain() throws Exception {
    ShopBlueprint.deploy(client, "other", gate);
    client.run("other", "install");
    String id = client.run("dep", "install");
    Digest topology = Futures.await(server.engine.deployments().summary("dep")).topology();
    String key = client.get(OWN + "audit/events").at("/0/stream").asText();

    client.send("DELETE " + OWN + "history").refused(409, "conflict_error");
    client.send("DELETE deployments/dep?force=true").is(204);
    assertThat(server.storage.safe().key(key)).isPresent();
    client.send("DELETE " + OWN + "history").is(204);

    client.send("GET " + OWN + "audit/events").refused(404, "not_found_error");
    assertThat(server.storage.safe().key(key)).isEmpty();
    assertThat(server.storage.blobs().get(topology)).isEmpty();
    server.storage.logs().read(id, (line, after) -> fail("a line is left: " + line));
    ShopBlueprint.deploy(client, "dep", gate);
    client.run("dep", "install");
    restart("");
    for (String each : List.of("dep", "other")) {
      assertThat(
              client.get("/orrery/v1/deployments/" + each + "/audit/verify").get("ok").asBoolean())
          .isTrue();
      assertThat(client.get("deployments/" + each + "/outputs").at("/outputs/password").asText())
          .isEqualTo(ShopBlueprint.PASSWORD);
    }
  }

  @Test
  void aFailureIsToldInCloudifysWords() throws InterruptedException {
    String doomed =
        """
          doomed:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create: {implementation: start.sh, inputs: {process: {command_prefix: 'false'}}}
        """;
    client.upload("doomed", ShopBlueprint.archive(doomed), "{}").is(201);
    client
        .send("PUT deployments/doomed", "{'blueprint_id': 'doomed', 'inputs': {'gate': '-'}}")
        .is(201);
    String id = client.start("doomed", "install");

    assertThat(client.ended(id).get("error").asText()).contains("exited with status 1");
    assertThat(client.list("events?event_type=task_failed&execution_id=" + id, "message"))
        .containsExactly(
            "Task failed 'cloudify.interfaces.lifecycle.create' -> the script exited with status 1");
  }

  @Test
  void oldLogLinesGoAndEventsStay() throws Exception {
    String events = "events?execution_id=" + client.run("dep", "install");

    restart("orrery.logs.retention = 1s");

    OrreryProcess.await(() -> !client.list(events, "type").contains("cloudify_log"));
    assertThat(client.list(events, "event_type")).contains("task_succeeded");
    assertThat(client.send("GET /metrics").text())
        .contains("orrery_deployments{state=\"started\"} 1", "route=\"GET /api/v3.1/events\"");
  }
}
