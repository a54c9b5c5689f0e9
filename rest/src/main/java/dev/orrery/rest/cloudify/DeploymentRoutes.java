package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.Outputs;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.RevisionViews;
import dev.orrery.rest.view.SharedViews;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;

record DeploymentRoutes(Orrery engine, TopologyCache topologies) {
  private static final String DEPENDED_ON = "dependent_exists_error";

  List<Route> all() {
    RestResource<ListedDeployment> resource = new RestResource<>(table());
    ListSource<ListedDeployment> listed =
        ListSource.of(ListFields.DEPLOYMENTS, engine.lists()::deployments);
    return List.of(
        Route.of("GET /deployments", Role.VIEWER, resource.page(listed)),
        Route.of(
            "POST /searches/deployments",
            Role.VIEWER,
            resource.searchPage(listed, each -> each.info().labels())),
        Route.of("GET /deployments/{id}", Role.VIEWER, resource.one(this::summary)),
        Route.of(
            "GET /deployments/{id}/outputs",
            Role.VIEWER,
            evaluated("outputs", engine.deployments()::outputs)),
        Route.of(
            "GET /deployments/{id}/capabilities",
            Role.VIEWER,
            evaluated("capabilities", engine.deployments()::capabilities)),
        Route.of(
            "GET /deployments/{id}/revisions",
            Role.VIEWER,
            new RestResource<>(RevisionViews.revision())
                .list(request -> await(engine.deployments().revisions(request.id())).stream())),
        Route.of("PUT /deployments/{id}", Role.OPERATOR, resource.after(201, this::create)),
        Route.of("PATCH /deployments/{id}", Role.OPERATOR, resource.after(200, this::relabel)),
        Route.of("DELETE /deployments/{id}", Role.OPERATOR, this::delete),
        Route.of("GET /labels/deployments", Role.VIEWER, this::labelKeys),
        Route.of("GET /labels/deployments/{key}", Role.VIEWER, this::labelValues));
  }

  private FieldTable<ListedDeployment> table() {
    FieldTable<ListedDeployment> shared = SharedViews.listedDeployment();
    FieldTable<ListedDeployment> settings = new FieldTable<>();
    for (String name : TopologyCache.SETTINGS) {
      settings.value(
          name,
          each -> topologies.of(each.summary()).settings().get(name).orElse(Value.Dict.EMPTY));
    }
    return shared
        .only("id", "display_name", "blueprint_id", "labels")
        .value("description", each -> topologies.of(each.summary()).description())
        .value("inputs", each -> topologies.of(each.summary()).inputs())
        .value("outputs", each -> topologies.of(each.summary()).outputs())
        .value("capabilities", each -> topologies.of(each.summary()).capabilities())
        .value("workflows", each -> topologies.of(each.summary()).workflows())
        .and(settings)
        .and(shared.only("installation_status"))
        .and(shared.only("deployment_status", "unavailable_instances", "drifted_instances"))
        .text("latest_execution_status", each -> each.summary().latestExecutionStatus())
        .and(shared.only("created_at", "updated_at"))
        .constant(Value.none(), "site_name")
        .and(ownership(each -> each.info().createdBy()))
        .alias("_search_name", "display_name");
  }

  private ListedDeployment summary(ApiRequest request) {
    return await(ListedDeployment.of(engine.deployments(), request.id()));
  }

  private ApiResponse labelKeys(ApiRequest request) {
    return CloudifyConventions.names(request, await(engine.lists().labelKeys()).stream());
  }

  private ApiResponse labelValues(ApiRequest request) {
    return CloudifyConventions.names(
        request, await(engine.lists().labelValues(request.name("key"))).stream());
  }

  /** As in Cloudify, one that has no value holds its error, and hides no other. */
  private static Route.Handler evaluated(
      String name, Function<String, CompletionStage<Outputs>> of) {
    return request -> {
      Outputs outputs = await(of.apply(request.id()));
      Map<String, Value> values = new LinkedHashMap<>(outputs.values().entries());
      outputs.errors().forEach((key, why) -> values.put(key, Value.of(why)));
      JsonBuilder answer = new JsonBuilder().text("deployment_id", request.id());
      return request.answer(answer.value(name, new Value.Dict(values)).build());
    };
  }

  private ListedDeployment create(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("site_name", "created_at", "created_by", "workdir_zip");
    CloudifyConventions.requireShared(body);
    String blueprintId = body.required("blueprint_id");
    DeploymentRequest unnamed =
        DeploymentRequest.of(CloudifyConventions.newId(request.id()), request.who().name())
            .withInputs(body.arguments("inputs"))
            .withLabels(CloudifyConventions.labelsIn(body).orElse(List.of()));
    DeploymentRequest wanted =
        body.text("display_name").map(unnamed::withDisplayName).orElse(unnamed);
    requireSecretsOf(await(engine.blueprints().plan(blueprintId)));
    CloudifyConventions.awaitWithInputs(
        request.on(engine).deployments().create(blueprintId, wanted), "deployment_creation_error");
    return summary(request);
  }

  private void requireSecretsOf(Plan plan) {
    List<String> missing =
        OutsideReads.secretsIn(plan).stream()
            .filter(key -> Futures.find(engine.secrets().get(key)).isEmpty())
            .sorted()
            .toList();
    if (!missing.isEmpty()) {
      throw new ApiError(
          400,
          "unknown_deployment_secret_error",
          "these secrets are needed, and do not exist: " + String.join(", ", missing));
    }
  }

  private ListedDeployment relabel(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse(body.values().without("labels").entries().keySet().toArray(String[]::new));
    List<Label> labels =
        CloudifyConventions.labelsIn(body).orElseThrow(() -> RequestFields.missing("labels"));
    await(
        request.on(engine).deployments().replaceLabels(request.id(), labels, request.who().name()));
    return summary(request);
  }

  private ApiResponse delete(ApiRequest request) {
    RequestFields fields = request.parameters();
    Set<String> going = new LinkedHashSet<>();
    if (fields.isOn("recursive")) {
      addDescendants(await(engine.deployments().get(request.id())).id(), new HashSet<>(), going);
    }
    going.add(request.id());
    if (going.size() > 1) {
      requireDeletable(going, fields.isOn("force"));
    }
    for (String id : going) {
      ApiError.awaitOr(
          DEPENDED_ON,
          request.on(engine).deployments().delete(id, fields.isOn("force"), request.who().name()),
          Refusal.Reason.CONFLICT,
          Refusal.Reason.BUSY);
    }
    return ApiResponse.empty();
  }

  /** Asked of all first, so that a refusal does not come when some are gone already. */
  private void requireDeletable(Set<String> going, boolean force) {
    Stream<String> obstacles =
        await(engine.executions().unfinished()).stream()
            .filter(each -> going.contains(each.deploymentId()))
            .map(
                each ->
                    "'%s' has an unfinished %s".formatted(each.deploymentId(), each.workflowId()));
    if (!force) {
      Stream<String> live =
          going.stream()
              .filter(
                  id ->
                      await(engine.deployments().instances(id)).stream()
                          .anyMatch(each -> each.state().isLive()))
              .map("'%s' has live instances, so uninstall it first, or force"::formatted);
      Stream<String> used =
          await(engine.deployments().dependencies()).stream()
              .filter(
                  each -> going.contains(each.producerId()) && !going.contains(each.consumerId()))
              .map(each -> "'%s' is used by '%s'".formatted(each.producerId(), each.consumerId()));
      obstacles = Stream.of(obstacles, live, used).flatMap(found -> found);
    }
    Optional<String> first = obstacles.findFirst();
    if (first.isPresent()) {
      throw new ApiError(400, DEPENDED_ON, "nothing was deleted: the deployment " + first.get());
    }
  }

  /** Each before its parent. */
  private void addDescendants(String id, Set<String> seen, Set<String> going) {
    if (seen.add(id)) {
      ListQuery children =
          ListQuery.where(Condition.of(Label.PARENT, Condition.Operator.LABEL_ANY_OF, id));
      await(engine.lists().deployments(children))
          .items()
          .forEach(each -> addDescendants(each.info().id(), seen, going));
      going.add(id);
    }
  }
}
