package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

record InstanceRoutes(Orrery engine, TopologyCache topologies) {
  private record Row(DeploymentInfo deployment, TopologyCache.Member member) {}

  List<Route> all() {
    RestResource<Row> resource = new RestResource<>(this::table);
    return List.of(
        Route.of(
            "GET /node-instances",
            Role.VIEWER,
            resource.list(request -> rows(request.all("deployment_id")))),
        Route.of("GET /node-instances/{id}", Role.VIEWER, resource.one(this::find)),
        Route.of("PATCH /node-instances/{id}", Role.OPERATOR, resource.after(200, this::edit)));
  }

  /** Ids need no replay, so they come from the row. Cloudify's versions begin at 1, not at 0. */
  private FieldTable<Row> table(ApiRequest request) {
    InstanceReader states = new InstanceReader(engine.deployments());
    Function<Row, NodeInstanceInfo> read =
        row ->
            states
                .read(row.deployment().id(), row.member().id())
                .orElseThrow(() -> missing(row.member().id()));
    FieldTable<Row> shared = SharedViews.instance().via(read);
    if (FunctionEvaluation.isAskedBy(request)) {
      shared.value(
          "runtime_properties",
          row ->
              FunctionEvaluation.of(
                  read.apply(row).runtimeProperties(),
                  engine.deployments(),
                  row.deployment().id(),
                  Optional.of(row.member().id())));
    }
    return new FieldTable<Row>()
        .text("id", each -> each.member().id())
        .text("node_id", each -> each.member().nodeId())
        .text("deployment_id", each -> each.deployment().id())
        .and(shared.only("host_id", "state"))
        .number("version", each -> read.apply(each).version() + 1)
        .and(shared.only("index", "runtime_properties", "system_properties", "relationships"))
        .and(ownership(each -> each.deployment().createdBy()));
  }

  private Stream<Row> rows(List<String> deploymentIds) {
    return topologies.summaries(deploymentIds).stream()
        .flatMap(
            each ->
                topologies.find(each).stream()
                    .flatMap(outline -> outline.members().stream())
                    .map(member -> new Row(each.info(), member)));
  }

  private Row find(ApiRequest request) {
    Predicate<Row> wanted = each -> each.member().id().equals(request.id());
    // An execution mostly asks for its own instances, which spares a look at every deployment.
    return request
        .incoming()
        .caller()
        .flatMap(caller -> rows(List.of(caller.deploymentId())).filter(wanted).findFirst())
        .or(() -> rows(List.of()).filter(wanted).findFirst())
        .orElseThrow(() -> missing(request.id()));
  }

  private Row edit(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("system_properties", "relationships");
    Row row = find(request);
    if (request
        .incoming()
        .caller()
        .filter(it -> it.deploymentId().equals(row.deployment().id()))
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
            row.deployment().id(),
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
      return row;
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
