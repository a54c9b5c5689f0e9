package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Requester;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Authenticator;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.TokenStore;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.rpc.RpcMethod;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends WithServer {
  /** The least role for each route. Its names stand for things that do not exist. */
  private static final String ROUTES =
      """
      nobody: GET /health, GET /ready, GET /, GET /console/{file}, GET ~/session, POST ~/session, DELETE ~/session
      viewer: GET ~/deployments, GET ~/deployments/{id}/overview, GET ~/deployments/{id}/changes
      viewer: GET ~/deployments/{id}/audit/moments, GET ~/deployments/{id}/workflows, GET ~/executions/{id}/log
      viewer: GET ~/blueprints/{id}/inputs, GET ~/feed, GET ~/feed/position
      viewer: GET /metrics, GET /api/version, GET status, GET maintenance, GET provider/context, GET config
      viewer: GET managers, GET brokers, GET db-nodes, GET secrets
      viewer: POST tokens, GET tokens, GET tokens/{id}, DELETE tokens/{id}
      viewer: GET blueprints, GET blueprints/{id}, POST searches/blueprints
      viewer: GET deployments, GET deployments/{id}, GET deployments/{id}/outputs, GET deployments/{id}/capabilities
      viewer: POST searches/deployments, GET labels/deployments, GET labels/deployments/{key}
      viewer: GET deployment-updates, GET deployment-updates/{id}, GET executions, GET executions/{id}, GET events
      viewer: GET execution-schedules, GET execution-schedules/{id}, GET nodes, GET node-instances, GET node-instances/{id}
      viewer: GET ~/openapi.yaml, GET ~/deployments/{id}/stream, GET ~/deployments/{id}/audit/events
      viewer: GET ~/deployments/{id}/audit/state, GET ~/deployments/{id}/audit/diff, GET ~/deployments/{id}/audit/why
      viewer: GET ~/deployments/{id}/audit/verify, GET ~/deployments/{id}/audit/timeline, GET ~/deployments/{id}/audit/inputs
      viewer: GET ~/deployments/{id}/audit/export, GET ~/deployments/{id}/audit/report
      viewer: POST ~/calls/{service}/{method}, GET ~/watches/{id}, DELETE ~/watches/{id}
      operator: GET secrets/{id}, PUT secrets/{id}, PATCH secrets/{id}, DELETE secrets/{id}
      operator: GET blueprints/{id}/archive, PUT blueprints/{id}, PUT blueprints/{id}/validate, DELETE blueprints/{id}
      operator: PUT deployments/{id}, PATCH deployments/{id}, DELETE deployments/{id}
      operator: POST deployment-updates/{id}/update/initiate, POST executions, POST executions/{id}, PATCH node-instances/{id}
      operator: PUT execution-schedules/{id}, PATCH execution-schedules/{id}, DELETE execution-schedules/{id}
      operator: POST ~/deployments/{id}/simulations
      viewer: GET ~/cluster, GET deployments/{id}/revisions, GET secrets/{id}/users
      admin: GET ~/webhooks, GET ~/webhooks/{id}, PUT ~/webhooks/{id}, DELETE ~/webhooks/{id}
      admin: DELETE ~/deployments/{id}/history, GET ~/backup, POST provider/context, GET audit
      """;

  /** The same for the calls of the command line. */
  private static final String CALLS =
      """
      viewer: blueprints/list, blueprints/get, blueprints/plan, deployments/list, deployments/get, deployments/summaries
      viewer: deployments/summary, deployments/topology, deployments/outputs, deployments/capabilities
      viewer: deployments/instances, deployments/dependencies, executions/get, executions/list, executions/unfinished
      viewer: deployments/health, executions/isRunning
      viewer: cluster/nodes, executions/resumability, executions/whenSettled, activities/read, activities/readExecution
      viewer: schedules/get, schedules/list, secrets/get, secrets/list, store/readDeployment, store/readStream
      operator: blueprints/upload, blueprints/validate, blueprints/delete, deployments/create, deployments/apply
      operator: deployments/addLabels, deployments/removeLabels, deployments/replaceLabels, deployments/previewUpdate
      operator: deployments/update, deployments/edit, deployments/delete, executions/start, executions/drive
      operator: executions/cancel, executions/resume, executions/catchUp, schedules/create, schedules/update
      viewer: schedules/limits
      operator: deployments/updateWith, schedules/createWithLimits, schedules/updateWithLimits
      operator: schedules/delete, secrets/create, secrets/update, secrets/value, secrets/delete
      admin: deployments/recordArchive, deployments/freeArchived
      admin: deployments/purge, secrets/rotateKey, users/create, users/setPassword, users/list, users/delete
      viewer: feed/position, feed/page
      admin: webhooks/create, webhooks/get, webhooks/list, webhooks/delete
      admin: journal/safePosition, journal/rows, journal/removedSeals, journal/firstOf
      viewer: lists/deployments, lists/executions
      viewer: deployments/revisions, deployments/instanceRevisions, secrets/users
      operator: secrets/deleteUnused, deployments/previewUpdateWith
      viewer: executions/workflows, plugins/list, plugins/providerContext
      viewer: store/givesContent, audits/events, audits/state, audits/diff, audits/why, audits/verify
      viewer: audits/executions, audits/timeline, audits/compare, audits/inputs
      operator: store/content, store/sensitiveNames, plugins/install, plugins/delete
      operator: plugins/extensions
      admin: plugins/setProviderContext, lists/acts
      """;

  private static Map<String, Role> expectations(String table) {
    Map<String, Role> least = new HashMap<>();
    table
        .lines()
        .map(line -> line.split(": ", 2))
        .forEach(
            line ->
                Stream.of(line[1].split(", "))
                    .forEach(
                        each -> least.put(each, Role.valueOf(line[0].toUpperCase(Locale.ROOT)))));
    return least;
  }

  private void assertLetsInFrom(
      Role least, String method, String path, Map<Role, ApiClient> clients) throws Exception {
    assertThat(least).as("the expectation for %s %s", method, path).isNotNull();
    for (Role role : Role.values()) {
      HttpRequest request =
          clients.get(role).to(path).method(method, HttpRequest.BodyPublishers.noBody()).build();
      HttpResponse<InputStream> response =
          ApiClient.HTTP.send(request, HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      assertThat(response.statusCode())
          .as("%s %s as %s", method, path, role)
          .isIn(
              role.covers(least)
                  ? List.of(200, 204, 400, 404)
                  : List.of(role == Role.NOBODY ? 401 : 403));
    }
  }

  @Test
  void everyRouteAndEveryCallLetsInTheRolesThatItShould() throws Exception {
    Map<Role, ApiClient> clients =
        Stream.of(Role.values()).collect(Collectors.toMap(role -> role, server::as));
    Map<String, Role> routes = expectations(ROUTES);
    Map<String, Role> calls = expectations(CALLS);

    for (Route route : server.routes()) {
      String name = route.toString().replace("/api/v3.1/", "").replace("/orrery/v1", "~");
      assertLetsInFrom(
          routes.remove(name), route.method(), route.path().replaceAll("[{}]", ""), clients);
    }
    for (RpcMethod method : server.calls().all()) {
      assertLetsInFrom(
          calls.get(method.path().replaceFirst("-\\d+$", "")),
          "POST",
          "/orrery/v1/calls/" + method.path(),
          clients);
    }
    assertThat(routes).as("expectations for routes that do not exist").isEmpty();
    clients.get(Role.NOBODY).send("GET /no/such/route").refused(401, "unauthorized_error");
  }

  @Test
  void theDescriptionHasEveryRouteAndNoOther() {
    Value.Dict description =
        (Value.Dict)
            Values.parse(client.send("GET /orrery/v1/openapi.yaml").text(), "openapi.yaml")
                .orElseThrow();
    List<String> described = new ArrayList<>();
    ((Value.Dict) description.get("paths").orElseThrow())
        .entries()
        .forEach(
            (path, methods) ->
                ((Value.Dict) methods)
                    .without("parameters")
                    .entries()
                    .forEach(
                        (method, operation) ->
                            described.add(
                                method.toUpperCase(Locale.ROOT)
                                    + " "
                                    + path
                                    + " "
                                    + ((Value.Dict) operation)
                                        .get("x-role")
                                        .orElseThrow()
                                        .display())));

    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(
            server.routes().stream().map(route -> route + " " + route.role().label()).toList());
    assertThat(Pattern.compile("\"#/([^\"]+)\"").matcher(description.display()).results())
        .allSatisfy(
            reference ->
                assertThat(ValuePath.of(reference.group(1).split("/", -1)).find(description))
                    .as(reference.group())
                    .isPresent());
  }

  @Test
  void aViewerSeesNoSensitiveValueAndTheJournalNamesWhoAsked() throws Exception {
    ApiClient operator = server.as(Role.OPERATOR);
    ApiClient viewer = server.as(Role.VIEWER);
    ShopBlueprint.deploy(operator, "dep", gate);
    operator.run("dep", "install");
    String call = "POST /orrery/v1/calls/deployments/";

    for (Function<ApiClient, ApiClient.Reply> read :
        List.<Function<ApiClient, ApiClient.Reply>>of(
            each -> each.send("GET deployments/dep/outputs"),
            each -> each.send("GET node-instances"),
            each -> each.send(call + "outputs-1", "{'arguments': ['dep']}"),
            each -> each.send(call + "instances-1", "{'arguments': ['dep']}"))) {
      assertThat(read.apply(operator).text()).contains(ShopBlueprint.PASSWORD);
      assertThat(read.apply(viewer).text())
          .contains(Sensitives.MASK)
          .doesNotContain(ShopBlueprint.PASSWORD);
    }
    operator.send(call + "delete-3", "{'arguments': ['dep', true, 'someone else']}").is(200);
    assertThat(
            viewer.get("/orrery/v1/deployments/dep/audit/events").findValuesAsText("requested_by"))
        .containsOnly("operator", "null");
  }

  @Test
  void repeatedFailuresMustWaitEvenWithTheRightPassword() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    Authenticator authenticator = new Authenticator(server.users, now::get);
    assertThat(server.storage.documents().list("user").toString())
        .doesNotContain(ServerFixture.PASSWORD);

    for (int failures = 0; failures < 5; failures++) {
      assertThat(authenticator.byPassword("admin", "guess", "here")).isEmpty();
    }
    assertThatThrownBy(() -> authenticator.byPassword("admin", ServerFixture.PASSWORD, "here"))
        .isInstanceOf(Authenticator.TooSoon.class);
    assertThat(authenticator.byPassword("admin", ServerFixture.PASSWORD, "elsewhere")).isPresent();
    now.set(Instant.EPOCH.plusSeconds(1));
    assertThat(authenticator.byPassword("admin", ServerFixture.PASSWORD, "here")).isPresent();
  }

  @Test
  void aNewPasswordADeletionAndTimeEndWhatWasValid() {
    ApiClient byToken = server.as(Role.VIEWER);
    ApiClient byPassword = ApiClient.basic(server.address(), "viewer", ServerFixture.PASSWORD);
    byPassword.get("status");

    Futures.await(server.users.setPassword("viewer", "another"));
    byToken.send("GET status").is(401);
    byPassword.send("GET status").is(401);
    ApiClient later = server.as(Role.VIEWER);
    Futures.await(server.users.delete("viewer"));
    later.send("GET status").is(401);
    TokenStore.Issued old =
        server
            .users
            .tokens()
            .issue(
                new AuthenticatedUser("admin", Role.ADMIN),
                Optional.empty(),
                Optional.of(Instant.EPOCH),
                Requester.UNNAMED);
    client
        .with("Authentication-Token", old.token().valueWith(old.secret()))
        .send("GET status")
        .is(401);
    assertThatThrownBy(() -> Futures.await(server.users.delete("admin")))
        .hasMessageContaining("last admin");
  }

  @Test
  void aNewTokenRemovesItsOwnersExpiredOnesAndNoOthers() {
    TokenStore tokens = server.users.tokens();
    AuthenticatedUser admin = new AuthenticatedUser("admin", Role.ADMIN);
    Optional<Instant> past = Optional.of(Instant.EPOCH);
    tokens.issue(
        new AuthenticatedUser("viewer", Role.VIEWER),
        Optional.of("another's"),
        past,
        Requester.UNNAMED);
    tokens.issue(admin, Optional.of("lasting"), Optional.empty(), Requester.UNNAMED);
    tokens.issue(admin, Optional.of("expired"), past, Requester.UNNAMED);
    assertThat(client.list("tokens", "description")).contains("expired");

    client.send("POST tokens", "{'description': 'new', 'expiration_date': '+1h'}").is(200);

    assertThat(client.list("tokens", "description"))
        .contains("another's", "lasting", "new")
        .doesNotContain("expired");
  }
}
