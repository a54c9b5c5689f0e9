package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListedInstance;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.RevisionViews;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.Optional;

record InstanceRoutes(Orrery engine) {
  List<Route> all() {
    RestResource<ListedInstance> resource = new RestResource<>(this::table);
    return List.of(
        Route.of("GET /node-instances", Role.VIEWER, resource.page(listed())),
        Route.of("GET /node-instances/{id}", Role.VIEWER, resource.one(this::find)),
        Route.of("PATCH /node-instances/{id}", Role.OPERATOR, resource.after(200, this::edit)));
  }

  private ListSource<ListedInstance> listed() {
    return ListSource.of(ListFields.INSTANCES, engine.lists()::instances);
  }

  /** Cloudify's versions begin at 1, not at 0. */
  private FieldTable<ListedInstance> table(ApiRequest request) {
    FieldTable<NodeInstanceInfo> shared = SharedViews.instance();
    if (FunctionEvaluation.isAskedBy(request)) {
      shared.value(
          "runtime_properties",
          each ->
              FunctionEvaluation.of(
                  each.runtimeProperties(),
                  request.on(engine).deployments(),
                  each.deploymentId(),
                  Optional.of(each.id())));
    }
    return shared
        .only("id", "node_id", "deployment_id", "host_id", "state")
        .number("version", each -> each.version() + 1)
        .and(shared.only("index", "runtime_properties", "system_properties", "relationships"))
        .and(shared.only("is_status_check_ok", "has_configuration_drift"))
        .via(ListedInstance::info)
        .and(RevisionViews.ofInstance().via(ListedInstance::revision))
        .and(ownership(ListedInstance::createdBy));
  }

  private ListedInstance find(ApiRequest request) {
    return listed()
        .first(Condition.is("id", request.id()))
        .orElseThrow(() -> missing(request.id()));
  }

  private ListedInstance edit(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("system_properties", "relationships");
    String deploymentId = find(request).info().deploymentId();
    if (request
        .incoming()
        .caller()
        .filter(it -> it.deploymentId().equals(deploymentId))
        .isPresent()) {
      throw ApiError.bad(
          "of its own deployment, an operation can change only the runtime properties of ctx.instance, ctx.source and ctx.target");
    }
    Optional<Long> version =
        request.parameters().isOn("force")
            ? Optional.empty()
            : Optional.of(
                body.number("version").orElseThrow(() -> RequestFields.missing("version")) - 1);
    InstanceEdit edit =
        new InstanceEdit(
            deploymentId,
            request.id(),
            version,
            body.text("state").map(InstanceState::labelled),
            body.object("runtime_properties"),
            request.who().name());
    try {
      Optional<String> error = await(request.on(engine).deployments().edit(edit)).error();
      if (error.isPresent()) {
        throw ApiError.conflict(error.get());
      }
      return find(request);
    } catch (Refusal e) {
      throw e.reason() == Refusal.Reason.BUSY
          ? ApiError.conflict(String.valueOf(e.getMessage()))
          : e;
    }
  }

  private static Refusal missing(String id) {
    return Refusal.notFound("there is no node instance '%s'".formatted(id));
  }
}
