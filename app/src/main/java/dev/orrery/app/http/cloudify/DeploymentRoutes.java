package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.Outputs;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

record DeploymentRoutes(Orrery engine, TopologyCache directory) {
  private static final String DEPENDED_ON = "dependent_exists_error";

  List<Route> all() {
    FieldTable<DeploymentSummary> resource = resource();
    Deployments deployments = engine.deployments();
    return List.of(
        Route.of(
            "GET /deployments",
            Role.VIEWER,
            request -> resource.list(request, directory.summaries(request.all("id")).stream())),
        Route.of(
            "POST /searches/deployments",
            Role.VIEWER,
            request ->
                resource.list(
                    request,
                    directory.summaries(request.all("id")).stream()
                        .filter(
                            FilterRules.of(
                                request.body(), resource, each -> each.info().labels())))),
        Route.of(
            "GET /deployments/{id}",
            Role.VIEWER,
            request -> resource.one(request, await(deployments.summary(request.id())))),
        Route.of(
            "GET /deployments/{id}/outputs",
            Role.VIEWER,
            request -> evaluated(request, "outputs", deployments.outputs(request.id()))),
        Route.of(
            "GET /deployments/{id}/capabilities",
            Role.VIEWER,
            request -> evaluated(request, "capabilities", deployments.capabilities(request.id()))),
        Route.of(
            "PUT /deployments/{id}",
            Role.OPERATOR,
            request -> resource.after(request, 201, () -> create(request))),
        Route.of(
            "PATCH /deployments/{id}",
            Role.OPERATOR,
            request -> resource.after(request, 200, () -> relabel(request))),
        Route.of("DELETE /deployments/{id}", Role.OPERATOR, this::delete),
        Route.of(
            "GET /labels/deployments",
            Role.VIEWER,
            request -> CloudifyConventions.names(request, labels().map(Label::key))),
        Route.of(
            "GET /labels/deployments/{key}",
            Role.VIEWER,
            request ->
                CloudifyConventions.names(
                    request,
                    labels()
                        .filter(each -> each.key().equalsIgnoreCase(request.name("key")))
                        .map(Label::value))));
  }

  private FieldTable<DeploymentSummary> resource() {
    return new FieldTable<DeploymentSummary>()
        .text("id", each -> each.info().id())
        .text("display_name", each -> each.info().displayName())
        .text("blueprint_id", each -> each.info().blueprintId())
        .value("labels", each -> CloudifyConventions.labels(each.info().labels()))
        .value("description", each -> directory.of(each).description())
        .value("inputs", each -> directory.of(each).inputs())
        .value("outputs", each -> directory.of(each).outputs())
        .value("capabilities", each -> directory.of(each).capabilities())
        .value("workflows", each -> directory.of(each).workflows())
        .text("installation_status", each -> isInstalled(each) ? "active" : "inactive")
        .text("deployment_status", DeploymentRoutes::statusOf)
        .text("latest_execution_status", DeploymentRoutes::latestOf)
        .time("created_at", each -> each.info().createdAt())
        .time("updated_at", each -> each.info().updatedAt())
        .constant(Value.none(), "site_name")
        .ownedBy(each -> each.info().createdBy())
        .alias("_search_name", "display_name");
  }

  private static boolean isInstalled(DeploymentSummary deployment) {
    return deployment.info().state() == DeploymentState.STARTED;
  }

  private static String latestOf(DeploymentSummary deployment) {
    return switch (deployment.latestStatus().orElse(ExecutionStatus.TERMINATED)) {
      case TERMINATED -> "completed";
      case FAILED -> "failed";
      case CANCELLED -> "cancelled";
      default -> "in_progress";
    };
  }

  private static String statusOf(DeploymentSummary deployment) {
    String latest = latestOf(deployment);
    return latest.equals("in_progress")
        ? latest
        : isInstalled(deployment) && !latest.equals("failed") ? "good" : "requires_attention";
  }

  private Stream<Label> labels() {
    return directory.summaries(List.of()).stream().flatMap(each -> each.info().labels().stream());
  }

  /** As in Cloudify, one that has no value holds its error, and hides no other. */
  private static ApiResponse evaluated(
      ApiRequest request, String name, CompletionStage<Outputs> stage) {
    Outputs outputs = await(stage);
    Map<String, Value> values = new LinkedHashMap<>(outputs.values().entries());
    outputs.errors().forEach((key, why) -> values.put(key, Value.of(why)));
    return request.answer(
        new JsonBuilder()
            .text("deployment_id", request.id())
            .value(name, new Value.Dict(values))
            .build());
  }

  private DeploymentSummary create(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("site_name", "created_at", "created_by", "workdir_zip");
    CloudifyConventions.requireShared(body);
    String blueprintId = body.required("blueprint_id");
    DeploymentRequest unnamed =
        DeploymentRequest.of(CloudifyConventions.newId(request.id()), request.who().name())
            .withInputs(CloudifyConventions.arguments(body, "inputs"))
            .withLabels(CloudifyConventions.labelsIn(body).orElse(List.of()));
    DeploymentRequest wanted =
        body.text("display_name").map(unnamed::withDisplayName).orElse(unnamed);
    requireSecretsOf(await(engine.blueprints().plan(blueprintId)));
    CloudifyConventions.awaitWithInputs(
        engine.deployments().create(blueprintId, wanted), "deployment_creation_error");
    return await(engine.deployments().summary(request.id()));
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

  private DeploymentSummary relabel(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse(body.values().without("labels").entries().keySet().toArray(String[]::new));
    List<Label> labels =
        CloudifyConventions.labelsIn(body).orElseThrow(() -> RequestFields.missing("labels"));
    await(engine.deployments().replaceLabels(request.id(), labels, request.who().name()));
    return await(engine.deployments().summary(request.id()));
  }

  private ApiResponse delete(ApiRequest request) {
    RequestFields fields = request.parameters();
    Set<String> going = new LinkedHashSet<>();
    if (fields.isOn("recursive")) {
      addDescendants(
          await(engine.deployments().get(request.id())).id(),
          await(engine.deployments().list()),
          new HashSet<>(),
          going);
    }
    going.add(request.id());
    if (going.size() > 1) {
      requireDeletable(going, fields.isOn("force"));
    }
    for (String id : going) {
      ApiError.awaitOr(
          DEPENDED_ON,
          engine.deployments().delete(id, fields.isOn("force"), request.who().name()),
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
  private static void addDescendants(
      String id, List<DeploymentInfo> all, Set<String> seen, Set<String> going) {
    if (seen.add(id)) {
      all.stream()
          .filter(each -> each.valuesOf(Label.PARENT).contains(id))
          .forEach(each -> addDescendants(each.id(), all, seen, going));
      going.add(id);
    }
  }
}
