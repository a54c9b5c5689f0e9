package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.rest.access.Role;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code cfy} asks about the manager, tokens, secrets, blueprints and deployments. */
class CatalogRoutesTest extends WithServer {
  @Test
  void aProfileFindsOneManagerAndItsTenant() {
    ApiClient cfy =
        ApiClient.basic(server.address(), "admin", ServerFixture.PASSWORD)
            .with("Tenant", "default_tenant");

    assertThat(cfy.get("status").at("/services/Orrery/status").asText()).isEqualTo("Active");
    assertThat(cfy.get("provider/context").get("context")).isEmpty();
    assertThat(cfy.get("maintenance").get("status").asText()).isEqualTo("deactivated");
    assertThat(cfy.get("/api/version").get("edition").asText()).isEqualTo("community");
    assertThat(cfy.get("config?scope=rest").get("items")).isEmpty();
    assertThat(List.of("managers", "brokers", "db-nodes"))
        .allSatisfy(path -> assertThat(cfy.list(path, "private_ip")).containsExactly("127.0.0.1"));
    cfy.with("Tenant", "other").send("GET blueprints").refused(403, "forbidden_error");
    assertThat(
            cfy.send("GET deployments/absent?all_sub_deployments=True")
                .refused(404, "not_found_error"))
        .contains("not found");
    cfy.send("GET executions/absent").refused(404, "not_found_error");
  }

  @Test
  void theProviderContextIsStoredWithItsCredentialsHiddenFromViewers() {
    server
        .as(Role.ADMIN)
        .send(
            "POST provider/context",
            "{'name': 'provider', 'context': {'cloudify': {'cloudify_agent': {'user': 'me', 'password': 'hush-hush'}}}}")
        .is(201);

    String agent = "/context/cloudify/cloudify_agent";
    assertThat(server.as(Role.OPERATOR).get("provider/context").at(agent + "/password").asText())
        .isEqualTo("hush-hush");
    assertThat(server.as(Role.VIEWER).get("provider/context").at(agent))
        .hasToString("{\"user\":\"me\",\"password\":\"********\"}");
    assertThat(server.storage.documents().list("provider-context"))
        .singleElement()
        .asString()
        .doesNotContain("hush");
  }

  @Test
  void aTokenWorksUntilItIsDeletedAndIsShownOnce() {
    JsonNode token =
        client.send("POST tokens", "{'description': 'ci', 'expiration_date': '+1h'}").is(200);
    String value = token.get("value").asText();
    ApiClient bearer = new ApiClient(server.address(), Map.of("Authentication-Token", value));

    assertThat(bearer.get("tokens/" + token.get("id").asText()).get("last_used").asText())
        .endsWith("Z");
    assertThat(bearer.list("tokens", "value")).hasSize(2).doesNotContain(value);
    assertThat(server.storage.documents().list("token").toString())
        .doesNotContain(value.substring(value.lastIndexOf('-') + 1));
    client.send("DELETE tokens/" + token.get("id").asText()).is(204);
    bearer.send("GET status").refused(401, "unauthorized_error");
  }

  @Test
  void secretsAreListedWithoutValuesAndAHiddenOneIsItsCreators() {
    client
        .send(
            "PUT secrets/word",
            "{'value': 'first', 'update_if_exists': false, 'visibility': 'tenant'}")
        .is(200);
    client
        .send("PUT secrets/word", "{'value': 'other', 'update_if_exists': false}")
        .refused(409, "conflict_error");
    client.send("PATCH secrets/word", "{'value': 'second', 'provider_options': {}}").is(200);
    ApiClient operator = server.as(Role.OPERATOR);

    assertThat(operator.get("secrets/word").get("value").asText()).isEqualTo("second");
    assertThat(operator.get("secrets/word").has("resource_availability")).isTrue();
    assertThat(client.get("secrets?_sort=key&_search=OR").toString())
        .contains("word")
        .doesNotContain("second");
    client.send("PATCH secrets/word", "{'is_hidden_value': true}").is(200);
    assertThat(operator.get("secrets/word").get("value").asText()).isEmpty();
    operator.send("DELETE secrets/word").refused(403, "forbidden_error");
    Map.of("value-1", "'word'", "update-3", "'word', 'mine', false", "delete-1", "'word'")
        .forEach(
            (call, arguments) ->
                operator
                    .send(
                        "POST /orrery/v1/calls/secrets/" + call,
                        "{'arguments': [" + arguments + "]}")
                    .refused(403, "forbidden_error"));
    client.send("DELETE secrets/word").is(204);
  }

  @Test
  void anUploadCanBeReadDownloadedAndUploadedAgain() {
    client
        .upload(
            "bp",
            ShopBlueprint.archive(""),
            "{'async_upload': true, 'labels': [{'key': 'Team', 'value': 'blue'}]}")
        .is(201);
    JsonNode blueprint = client.get("blueprints/bp");
    String upload = blueprint.at("/upload_execution/id").asText();

    assertThat(blueprint.get("state").asText()).isEqualTo("uploaded");
    assertThat(blueprint.at("/plan/inputs/greeting/default").asText()).isEqualTo("hello");
    assertThat(blueprint.at("/labels/0/key").asText()).isEqualTo("team");
    assertThat(client.get("executions/" + upload).get("status").asText()).isEqualTo("terminated");
    assertThat(client.get("events?execution_id=" + upload).get("items")).isEmpty();
    client.upload("bp", ShopBlueprint.archive(""), "{}").refused(409, "conflict_error");
    client.upload("other/validate", ShopBlueprint.archive(""), "{}").is(204);

    ApiClient.Reply archive = client.send("GET blueprints/bp/archive");
    assertThat(archive.headers().map()).containsKeys("content-length", "content-disposition");
    client
        .send(
            "PUT blueprints/bp2?application_file_name=blueprint.yaml",
            "application/octet-stream",
            archive.text().getBytes(ISO_8859_1))
        .is(201);
    assertThat(client.get("blueprints/bp2").get("plan")).isEqualTo(blueprint.get("plan"));
    assertThat(client.list("blueprints", "id")).containsExactly("bp", "bp2");
  }

  @Test
  void aWrongBlueprintIsKeptAsInvalidOnlyForAnAsyncUploadAndCanBeReplaced() {
    byte[] wrong = ShopBlueprint.archive("  odd: {type: absent}\n");

    assertThat(
            client
                .upload("bad", wrong, "{'async_upload': false}")
                .refused(400, "invalid_blueprint_error"))
        .startsWith("archive/top/blueprint.yaml:");
    client.send("GET blueprints/bad").is(404);
    JsonNode failed = client.upload("bad", wrong, "{'async_upload': true}").is(201);
    assertThat(failed.get("state").asText()).isEqualTo("invalid");
    assertThat(failed.get("error").asText()).contains("absent");
    client.send("DELETE blueprints/bad?force=False").is(204);
    client.upload("bad", wrong, "{'async_upload': true}").is(201);
    assertThat(client.upload("bad", ShopBlueprint.archive(""), "{}").is(201).get("error").isNull())
        .isTrue();
  }

  @Test
  void aViewerIsNotQuotedTheLinesOfAWrongBlueprint() {
    byte[] wrong = ShopBlueprint.archive("  odd: {type: absent, properties: {password: hush}}\n");
    JsonNode failed = client.upload("bad", wrong, "{'async_upload': true}").is(201);

    for (String path :
        List.of("blueprints/bad", "executions/" + failed.at("/upload_execution/id").asText())) {
      assertThat(client.get(path).get("error").asText()).contains("hush");
      assertThat(server.as(Role.VIEWER).get(path).get("error").asText())
          .isNotEmpty()
          .doesNotContain("hush");
    }
  }

  @Test
  void onlyAnOperatorsFormListsTheValidValuesOfASensitiveInput() {
    String blueprint =
        ShopBlueprint.HEAD.formatted("")
            + "inputs: {ssh_key: {constraints: [{valid_values: [hush]}]}}\n"
            + "node_templates: {a: {type: cloudify.nodes.Root}}";
    client.upload("bp", ApiClient.zip("blueprint.yaml", blueprint), "{}").is(201);

    String form = "/orrery/v1/blueprints/bp/inputs";
    assertThat(client.get(form).toString()).contains("hush");
    assertThat(server.as(Role.VIEWER).get(form).toString()).doesNotContain("hush");
  }

  @Test
  void listsArePagedSortedSearchedAndCut() {
    Stream.of("bp", "bp2", "bp3", "other")
        .forEach(id -> client.upload(id, ShopBlueprint.archive(""), "{}").is(201));

    JsonNode page = client.get("blueprints?_search=BP&_offset=1&_size=1&_sort=-id&_include=id");
    assertThat(page.toString().replace('"', '\''))
        .isEqualTo(
            "{'items':[{'id':'bp2'}],'metadata':{'pagination':{'total':3,'size':1,'offset':1},'filtered':null}}");
    assertThat(client.list("blueprints?id=bp&id=other&_all_tenants=False", "id"))
        .containsExactly("bp", "other");
    client.send("GET blueprints?_include=absent").refused(400, "no_such_include_field_error");
    client.send("GET blueprints?_sort=absent").refused(400, "bad_parameters_error");
    client.send("GET blueprints?absent=1").refused(400, "bad_parameters_error");
  }

  @Test
  void aDeploymentIsMadeAtOnceAndItsInputsAreChecked() {
    ShopBlueprint.deploy(client, "dep", gate);

    assertThat(
            client.list(
                "executions?deployment_id=dep&workflow_id=create_deployment_environment", "status"))
        .containsExactly("terminated");
    JsonNode deployment = client.get("deployments/dep?include_workdir=False");
    assertThat(deployment.at("/outputs/port/description").asText()).isEqualTo("The port.");
    assertThat(deployment.get("workflows").findValuesAsText("name")).contains("install", "heal");
    assertThat(deployment.get("deployment_status").asText()).isEqualTo("requires_attention");
    client
        .send("PUT deployments/x", "{'blueprint_id': 'shop'}")
        .refused(400, "missing_required_deployment_input_error");
    client
        .send("PUT deployments/x", "{'blueprint_id': 'shop', 'inputs': {'gate': 'a', 'odd': 1}}")
        .refused(400, "unknown_deployment_input_error");
    client
        .send("PUT deployments/dep", "{'blueprint_id': 'shop', 'inputs': {'gate': 'a'}}")
        .refused(409, "conflict_error");
    client
        .upload(
            "needy",
            ShopBlueprint.archive(
                "  odd: {type: cloudify.nodes.Compute, properties: {ip: {get_secret: where}}}\n"),
            "{}")
        .is(201);
    client
        .send("PUT deployments/x", "{'blueprint_id': 'needy', 'inputs': {'gate': 'a'}}")
        .refused(400, "unknown_deployment_secret_error");
    assertThat(client.list("deployments?blueprint_id=shop&_sort=created_at", "id"))
        .containsExactly("dep");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          label, team, any_of, blue, a b
          label, team, not_any_of, blue, b
          label, team, is_not, red, a c
          label, team, is_null, , c
          label, team, is_not_null, , a b
          attribute, id, not_any_of, a, b c
          attribute, blueprint_id, starts_with, sh, a b c
          attribute, id, not_contains, b, a c
          """)
  void aSearchFollowsItsRule(String type, String key, String operator, String value, String found) {
    Stream.of("a", "b", "c").forEach(id -> ShopBlueprint.deploy(client, id, gate));
    client.send("PATCH deployments/a", "{'labels': [{'Team': 'blue'}]}").is(200);
    client.send("PATCH deployments/b", "{'labels': [{'team': 'blue'}, {'team': 'red'}]}").is(200);
    String rule =
        "{'filter_rules': [{'type': '%s', 'key': '%s', 'operator': '%s', 'values': ['%s']}]}";

    assertThat(
            ApiClient.fieldOf(
                client
                    .send("POST searches/deployments", rule.formatted(type, key, operator, value))
                    .is(200),
                "id"))
        .containsExactly(found.split(" ", -1));
    client
        .send("POST searches/deployments", rule.formatted(type, key, "odd", value))
        .refused(400, "invalid_filter_rule");
    assertThat(client.get("labels/deployments/team").get("items"))
        .extracting(JsonNode::asText)
        .containsExactly("blue", "red");
  }

  @Test
  void whatIsInUseIsNotDeleted() throws Exception {
    ShopBlueprint.deploy(client, "dep", gate);
    client.run("dep", "install");
    client
        .upload(
            "user",
            ApiClient.zip(
                "blueprint.yaml", ShopBlueprint.HEAD.formatted(", 'shop--blueprint:shop'")),
            "{}")
        .is(201);

    client.send("DELETE deployments/dep?force=False").refused(400, "dependent_exists_error");
    client.send("DELETE blueprints/shop").refused(405, "blueprint_in_use");
    client.send("DELETE blueprints/shop?force=True").refused(400, "dependent_exists_error");
    client.run("dep", "uninstall");
    client.send("DELETE deployments/dep?force=False&delete_logs=False&recursive=False").is(204);
    assertThat(
            client.list(
                "executions?deployment_id=dep&workflow_id=delete_deployment_environment", "id"))
        .isEmpty();
    client.send("DELETE blueprints/shop?force=True").is(204);
  }
}
