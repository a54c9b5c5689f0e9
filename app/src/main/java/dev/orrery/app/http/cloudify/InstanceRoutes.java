package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Deployments;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.view.JsonViews;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

record InstanceRoutes(Deployments deployments, TopologyCache directory) {
  private record Row(DeploymentInfo deployment, TopologyCache.Member member) {}

  List<Route> all() {
    return List.of(
        Route.of(
            "GET /node-instances",
            Role.VIEWER,
            request -> resource().list(request, rows(request.all("deployment_id")))),
        Route.of(
            "GET /node-instances/{id}",
            Role.VIEWER,
            request -> resource().one(request, find(request.id()))),
        Route.of(
            "PATCH /node-instances/{id}",
            Role.OPERATOR,
            request -> resource().after(request, 200, () -> edit(request))));
  }

  /** Cloudify's versions begin at 1, and the engine's at 0. */
  private FieldTable<Row> resource() {
    RequestCache<Map<String, NodeInstanceInfo>> states =
        new RequestCache<>(
            id ->
                await(deployments.instances(id)).stream()
                    .collect(Collectors.toMap(NodeInstanceInfo::id, each -> each)));
    Function<Row, NodeInstanceInfo> read =
        row ->
            Optional.ofNullable(states.apply(row.deployment().id()).get(row.member().id()))
                .orElseThrow(() -> missing(row.member().id()));
    return new FieldTable<Row>()
        .text("id", each -> each.member().id())
        .text("node_id", each -> each.member().nodeId())
        .text("deployment_id", each -> each.deployment().id())
        .optional("host_id", read.andThen(NodeInstanceInfo::hostId))
        .text("state", read.andThen(each -> each.state().label()))
        .number("version", each -> read.apply(each).version() + 1)
        .number("index", each -> read.apply(each).index())
        .value("runtime_properties", read.andThen(NodeInstanceInfo::runtimeProperties))
        .value("system_properties", read.andThen(NodeInstanceInfo::systemProperties))
        .value(
            "relationships",
            read.andThen(
                each ->
                    new Value.Items(
                        each.relationships().stream().<Value>map(JsonViews::of).toList())))
        .ownedBy(each -> each.deployment().createdBy());
  }

  private Stream<Row> rows(List<String> deploymentIds) {
    return directory.summaries(deploymentIds).stream()
        .flatMap(
            each ->
                directory.find(each).stream()
                    .flatMap(outline -> outline.members().stream())
                    .map(member -> new Row(each.info(), member)));
  }

  private Row find(String id) {
    return rows(List.of())
        .filter(each -> each.member().id().equals(id))
        .findFirst()
        .orElseThrow(() -> missing(id));
  }

  private Row edit(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("system_properties", "relationships");
    Row row = find(request.id());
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
      Optional<String> error = await(deployments.edit(edit)).error();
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
    return new Refusal(Refusal.Reason.NOT_FOUND, "there is no node instance '%s'".formatted(id));
  }
}
