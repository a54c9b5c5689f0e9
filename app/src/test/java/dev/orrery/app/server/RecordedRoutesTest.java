package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.Arguments;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.WebServer;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every route that changes something leaves its author and reason, and takes an idempotency key.
 */
class RecordedRoutesTest {
  private static final String BLUEPRINT =
      ShopBlueprint.HEAD.formatted("")
          + """
      inputs: {gate: {default: none}}
      node_templates:
        a:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {start: {implementation: wait.sh, inputs: {gate: {get_input: gate}}}}}
      """;
  private static final byte[] ARCHIVE =
      ApiClient.zip(
          "blueprint.yaml",
          BLUEPRINT,
          "wait.sh",
          "#!/bin/sh\nwhile [ -e \"$gate\" ]; do sleep 0.05; done\n");

  /** These are not GETs only because they take a body. */
  private static final Pattern CHANGES_NOTHING =
      Pattern.compile(".*/(searches/\\w+|validate|simulations|watches/.*)");

  /** The command line's calls, which {@code RecordedCommandsTest} makes. */
  private static final String CALLS = "POST /orrery/v1/calls/{service}/{method}";

  @TempDir Path folder;
  private ServerFixture server;
  private WebServer receiver;
  private ApiClient admin;
  private final Set<String> tried = new HashSet<>(Set.of(CALLS));
  private int requests;

  @BeforeEach
  void serve() throws IOException {
    receiver = new WebServer();
    server =
        new ServerFixture(
            folder.resolve("data"),
            "orrery.webhooks.allowed-urls = [\"%s\"]".formatted(receiver.url("/")));
    admin = server.as(Role.ADMIN);
  }

  @AfterEach
  void stop() {
    server.close();
    receiver.close();
  }

  @Test
  void noRouteChangesAnythingOffTheRecord() throws Exception {
    Path gate = Files.createFile(folder.resolve("gate"));

    change(
        "PUT /orrery/v1/webhooks/{id}",
        "chat",
        "{'url': '%s'}".formatted(receiver.url("/hush-hush")),
        "webhook-created");
    change("DELETE /orrery/v1/webhooks/{id}", "chat", "", "webhook-deleted");
    change("PUT /api/v3.1/secrets/{id}", "word", "{'value': 'hush-hush'}", "secret-created");
    change("PATCH /api/v3.1/secrets/{id}", "word", "{'value': 'hush-hush-2'}", "secret-updated");
    change("DELETE /api/v3.1/secrets/{id}", "word", "", "secret-deleted");
    change(
        "POST /api/v3.1/provider/context",
        "",
        "{'context': {'password': 'hush-hush'}}",
        "provider-context-updated");
    twice(
        "PUT /api/v3.1/blueprints/{id}",
        "blueprint-created",
        (client, query) -> client.upload("shop" + query, ARCHIVE, "{}"));
    change(
        "PUT /api/v3.1/deployments/{id}",
        "d",
        "{'blueprint_id': 'shop', 'inputs': {'gate': '%s'}}".formatted(gate),
        "deployment-created");
    change(
        "PATCH /api/v3.1/deployments/{id}",
        "d",
        "{'labels': [{'team': 'blue'}]}",
        "deployment-labelled");

    String schedule = "nightly?deployment_id=d";
    change(
        "PUT /api/v3.1/execution-schedules/{id}",
        schedule,
        "{'workflow_id': 'heal', 'since': '2999-01-01T00:00:00Z'}",
        "schedule-created");
    change(
        "PATCH /api/v3.1/execution-schedules/{id}",
        schedule,
        "{'enabled': false}",
        "schedule-updated");
    change("DELETE /api/v3.1/execution-schedules/{id}", schedule, "", "schedule-deleted");

    String install =
        change(
                "POST /api/v3.1/executions",
                "",
                "{'deployment_id': 'd', 'workflow_id': 'install'}",
                "execution-started")
            .get("id")
            .asText();
    change("POST /api/v3.1/executions/{id}", install, "{'action': 'kill'}", "cancel-requested");
    admin.ended(install);
    Files.delete(gate);
    change(
        "POST /api/v3.1/executions/{id}",
        install,
        "{'action': 'force-resume'}",
        "execution-resumed");
    admin.ended(install);
    String instance = admin.list("node-instances", "id").get(0);
    change(
        "PATCH /api/v3.1/node-instances/{id}",
        instance + "?force=true",
        "{'runtime_properties': {'a': 1}}",
        "execution-started");
    JsonNode update =
        change(
            "POST /api/v3.1/deployment-updates/{id}/update/initiate",
            "d",
            "{'inputs': {'gate': 'gone'}}",
            "execution-started");
    admin.ended(update.get("execution_id").asText());

    change("DELETE /api/v3.1/deployments/{id}", "d?force=true", "", "deployment-deleted");
    change("DELETE /orrery/v1/deployments/{id}/history", "d", "", "deployment-purged");
    change("DELETE /api/v3.1/blueprints/{id}", "shop", "", "blueprint-deleted");

    ApiClient keyed = admin.with("Idempotency-Key", "token");
    String token =
        once("POST /api/v3.1/tokens", "token-created", () -> keyed.send("POST tokens", "{}"))
            .is(200)
            .get("id")
            .asText();
    assertThat(keyed.send("POST tokens", "{}").refused(409, "conflict_error"))
        .contains("shown only once");
    change("DELETE /api/v3.1/tokens/{id}", token, "", "token-deleted");
    ApiClient browser = server.as(Role.NOBODY).with("X-Orrery-Console", "1");
    String login = "{'username': 'admin', 'password': '%s'}".formatted(ServerFixture.PASSWORD);
    ApiClient.Reply session =
        once(
            "POST /orrery/v1/session",
            "token-created",
            () -> browser.send("POST /orrery/v1/session", login));
    String cookie = session.headers().firstValue("Set-Cookie").orElseThrow().split(";", -1)[0];
    once(
        "DELETE /orrery/v1/session",
        "token-deleted",
        () -> browser.with("Cookie", cookie).send("DELETE /orrery/v1/session"));

    assertThat(
            server.routes().stream()
                .filter(route -> !route.method().equals("GET"))
                .map(Route::toString))
        .filteredOn(route -> !CHANGES_NOTHING.matcher(route).matches())
        .as("routes that this test must try")
        .isSubsetOf(tried);
    assertThat(rowsAfter(0)).noneMatch(row -> row.payload().contains("hush-hush"));
  }

  @Test
  void aKeyIsForOneRequestOfOneUser() {
    ApiClient keyed = admin.with("Idempotency-Key", "k");
    keyed.send("PUT secrets/word", "{'value': 'first'}").is(200);
    admin.send("PATCH secrets/word", "{'value': 'later'}").is(200);

    keyed.send("PUT secrets/word", "{'value': 'first'}").is(200);
    assertThat(admin.get("secrets/word").get("value").asText()).isEqualTo("later");
    assertThat(
            keyed.send("PATCH secrets/word", "{'value': 'other'}").refused(409, "conflict_error"))
        .contains("used for another request");
    server
        .as(Role.OPERATOR)
        .with("Idempotency-Key", "k")
        .send("PATCH secrets/word", "{'value': 'theirs'}")
        .is(200);
    assertThat(admin.get("secrets/word").get("value").asText()).isEqualTo("theirs");
  }

  @Test
  void onlyAReadingOfTheValueIsAnAct() {
    ApiClient operator = server.as(Role.OPERATOR);
    admin.send("PUT secrets/word", "{'value': 'hush'}").is(200);
    admin.send("PUT secrets/hidden", "{'value': 'hush', 'is_hidden_value': true}").is(200);
    operator.get("secrets");
    operator.get("secrets/word?_include=key");
    operator.get("secrets/hidden");
    operator.get("secrets/word");

    assertThat(rowsAfter(0))
        .filteredOn(row -> row.type().equals("secret-read"))
        .map(row -> SealedAct.read(row).act())
        .singleElement()
        .returns("word", Act::id)
        .returns("operator", Act::requestedBy);
  }

  @Test
  void aSecretThatAFunctionReadsForSomeoneIsOnTheRecord() {
    admin.send("PUT secrets/word", "{'value': 'hush'}").is(200);
    deploy("node_templates: {a: {type: cloudify.nodes.Root}}");
    String id = Futures.await(server.engine.deployments().instances("shop")).get(0).id();
    admin
        .send(
            "PATCH node-instances/" + id + "?force=true",
            "{'runtime_properties': {'p': {'get_secret': 'word'}}}")
        .is(200);

    server.as(Role.OPERATOR).get("node-instances/" + id + "?_evaluate_functions=true");

    assertThat(actsOfKind("secret-read"))
        .singleElement()
        .returns("word", Act::id)
        .returns("operator", Act::requestedBy);
  }

  @Test
  void aDefaultScheduleIsOnTheRecord() {
    deploy(
"""
node_templates: {a: {type: cloudify.nodes.Root}}
deployment_settings: {default_schedules: {nightly: {workflow: install, since: '+1 day', recurrence: 1 day}}}
""");

    assertThat(actsOfKind("schedule-created"))
        .singleElement()
        .returns(Optional.of("shop"), Act::deploymentId)
        .returns("admin", Act::requestedBy);
  }

  @Test
  void anArchivedUpdateIsStillListed() {
    deploy("inputs: {size: {default: 1}}\nnode_templates: {a: {type: cloudify.nodes.Root}}");
    UpdateRequest request =
        UpdateRequest.of("shop", "ada").withInputs(Arguments.none().withText("size", "2"));
    String id = Futures.await(server.engine.deployments().update(request)).value().execution().id();
    Futures.await(server.engine.executions().drive(id));
    assertThat(Archive.create(server.engine, "shop", Instant.MAX, folder.resolve("old"), "ada"))
        .isPresent();

    assertThat(admin.get("deployment-updates").at("/items/0/execution_id").asText()).isEqualTo(id);
  }

  private void deploy(String body) {
    byte[] archive = ApiClient.zip("blueprint.yaml", ShopBlueprint.HEAD.formatted("") + body);
    admin.upload("shop", archive, "{}").is(201);
    admin.send("PUT deployments/shop", "{'blueprint_id': 'shop'}").is(201);
  }

  private List<Act> actsOfKind(String kind) {
    return rowsAfter(0).stream()
        .filter(row -> row.type().equals(kind))
        .map(row -> SealedAct.read(row).act())
        .toList();
  }

  @Test
  void aScheduleRunsInTheNameOfWhoeverChangedItLast() throws Exception {
    admin.upload("shop", ARCHIVE, "{}").is(201);
    admin.send("PUT deployments/d", "{'blueprint_id': 'shop'}").is(201);
    String path = " execution-schedules/later?deployment_id=d";
    admin.send("PUT" + path, "{'workflow_id': 'install', 'since': '2999-01-01T00:00:00Z'}").is(201);

    JsonNode moved =
        server
            .as(Role.OPERATOR)
            .send("PATCH" + path, "{'since': '%s'}".formatted(Instant.now()))
            .is(201);

    assertThat(moved.get("created_by").asText()).isEqualTo("admin");
    assertThat(moved.get("next_occurrence").isNull()).as("%s", moved).isFalse();
    String runs = "executions?workflow_id=install";
    OrreryProcess.await(() -> admin.get(path.strip()).get("next_occurrence").isNull());
    assertThat(admin.get(path.strip()).get("problem").asText()).isEqualTo("null");
    assertThat(admin.list(runs, "created_by")).containsExactly("operator by the schedule later");
  }

  @Test
  void cloudifysAuditLogListsTheSameActs() {
    admin.send("PUT secrets/word?_reason=why", "{'value': 'hush'}").is(200);
    server.as(Role.OPERATOR).send("DELETE secrets/word").is(204);

    JsonNode own = admin.get("audit?creator_name=admin").get("items");
    assertThat(own)
        .singleElement()
        .extracting(
            row -> row.get("ref_table").asText(),
            row -> row.get("operation").asText(),
            row -> row.get("reason").asText())
        .containsExactly("secrets", "create", "why");
    assertThat(admin.list("audit?desc=true&size=1", "kind")).containsExactly("secret-deleted");
    assertThat(admin.get("audit?size=1").at("/metadata/pagination/total").asInt())
        .isEqualTo(admin.list("audit?size=0", "id").size());
    assertThat(admin.list("audit?before=2000-01-01T00:00:00Z", "id")).isEmpty();
    admin.send("GET audit?ref_table=secrets").is(400);
  }

  private JsonNode change(String route, String idAndQuery, String body, String type) {
    String[] parts = idAndQuery.split("\\?", -1);
    String more = parts.length > 1 ? "&" + parts[1] : "";
    return twice(
        route,
        type,
        (client, query) -> client.send(route.replace("{id}", parts[0]) + query + more, body));
  }

  /** Sends a request twice with one key. Both succeed, and its reason is journaled once. */
  private JsonNode twice(
      String route, String type, BiFunction<ApiClient, String, ApiClient.Reply> request) {
    String reason = "ticket " + ++requests + " für 100%";
    String query = "?_reason=" + URLEncoder.encode(reason, StandardCharsets.UTF_8);
    ApiClient keyed = admin.with("Idempotency-Key", "key-" + requests);
    long before = position();
    ApiClient.Reply first = once(route, type, () -> request.apply(keyed, query));
    request.apply(keyed, query).is(first.status());
    assertThat(rowsAfter(before))
        .as(route)
        .filteredOn(row -> row.type().equals(type))
        .singleElement()
        .matches(row -> row.payload().contains(reason));
    return first.is(first.status());
  }

  private ApiClient.Reply once(String route, String type, Supplier<ApiClient.Reply> request) {
    tried.add(route);
    long before = position();
    ApiClient.Reply reply = request.get();
    assertThat(reply.status()).as("%s: %s", route, reply.text()).isBetween(200, 204);
    assertThat(rowsAfter(before))
        .as(route)
        .anyMatch(
            row -> row.type().equals(type) && row.payload().contains("\"requested_by\":\"admin\""));
    return reply;
  }

  private long position() {
    return server.storage.journal().orElseThrow().safePosition();
  }

  private List<JournalRow> rowsAfter(long position) {
    return server.storage.journal().orElseThrow().rows(position, position());
  }
}
