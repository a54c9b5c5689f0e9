package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.http.core.Router;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class UpdateRoutes {
  /** What an update set out to do. It has no execution if it is a preview. */
  record Update(
      String id,
      String deploymentId,
      Optional<String> executionId,
      String oldBlueprintId,
      String newBlueprintId,
      Value oldInputs,
      Value newInputs,
      Value steps,
      String createdBy,
      Instant createdAt) {}

  private final Orrery engine;
  private final Register<Update> updates;

  UpdateRoutes(Orrery engine, Documents documents) {
    this.engine = engine;
    this.updates =
        new Register<>(
            documents,
            "update",
            Update.class,
            Update::id,
            each -> Optional.of(each.deploymentId()));
  }

  List<Route> all() {
    FieldTable<Update> resource =
        new FieldTable<Update>()
            .text("id", Update::id)
            .text("deployment_id", Update::deploymentId)
            .optional("execution_id", Update::executionId)
            .text("state", this::stateOf)
            .text("old_blueprint_id", Update::oldBlueprintId)
            .text("new_blueprint_id", Update::newBlueprintId)
            .value("old_inputs", Update::oldInputs)
            .value("new_inputs", Update::newInputs)
            .value("steps", Update::steps)
            .value("recursive_dependencies", this::consumersOf)
            .time("created_at", Update::createdAt)
            .ownedBy(Update::createdBy);
    return List.of(
        Route.of(
            "POST /deployment-updates/{id}/update/initiate",
            Role.OPERATOR,
            request -> resource.after(request, 200, () -> initiate(request))),
        Route.of(
            "GET /deployment-updates",
            Role.VIEWER,
            request -> resource.list(request, updates.all().stream())),
        Route.of(
            "GET /deployment-updates/{id}",
            Role.VIEWER,
            request ->
                resource.one(
                    request,
                    updates
                        .get(request.id())
                        .orElseThrow(
                            () ->
                                ApiError.notFound(
                                    "there is no update '%s'".formatted(request.id()))))));
  }

  private String stateOf(Update update) {
    return update
        .executionId()
        .map(id -> await(engine.executions().get(id)).status())
        .map(
            status ->
                !status.hasEnded()
                    ? "executing_workflow"
                    : status == ExecutionStatus.TERMINATED ? "successful" : "failed")
        .orElse("preview");
  }

  private Value consumersOf(Update update) {
    return new Value.Items(
        await(engine.deployments().dependencies()).stream()
            .filter(link -> link.producerId().equals(update.deploymentId()))
            .<Value>map(
                link ->
                    new JsonBuilder()
                        .text("deployment", link.consumerId())
                        .text("dependency_type", link.kind().label())
                        .text("tenant", Router.TENANT)
                        .build())
            .toList());
  }

  private Update initiate(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("workflow_id", "install_first", "auto_correct_types");
    UpdateRequest same =
        UpdateRequest.of(request.id(), request.who().name())
            .withInputs(CloudifyConventions.arguments(body, "inputs"))
            .withReinstallList(body.texts("reinstall_list").orElse(List.of()))
            .withOptions(
                Stream.of(UpdateOption.values())
                    .filter(each -> body.isOn(each.parameter()))
                    .toArray(UpdateOption[]::new));
    UpdateRequest wanted = body.text("blueprint_id").map(same::withBlueprintId).orElse(same);
    if (body.isOn("preview")) {
      return of(
          CloudifyConventions.awaitWithInputs(
                  engine.deployments().previewUpdate(wanted), "bad_parameters_error")
              .value(),
          Optional.empty(),
          request);
    }
    StartedUpdate started =
        CloudifyConventions.awaitWithInputs(
                engine.deployments().update(wanted), "bad_parameters_error")
            .value();
    Update update = of(started.preview(), Optional.of(started.execution().id()), request);
    updates.add(update);
    return update;
  }

  private static Update of(
      UpdatePreview preview, Optional<String> executionId, ApiRequest request) {
    return new Update(
        preview.deploymentId() + "-" + executionId.orElse("preview"),
        preview.deploymentId(),
        executionId,
        preview.oldBlueprintId(),
        preview.newBlueprintId(),
        Sensitives.mask(preview.oldInputs()),
        Sensitives.mask(preview.newInputs()),
        new Value.Items(
            preview.steps().stream()
                .filter(step -> step.entity() != PlanChange.Entity.INPUT)
                .map(UpdateRoutes::stepOf)
                .toList()),
        request.who().name(),
        Instant.now());
  }

  /** {@code cfy} joins the path, so even a relationship's index must be text. */
  private static Value stepOf(PlanChange step) {
    return new JsonBuilder()
        .text("action", step.kind().label())
        .text("entity_type", step.entity().label())
        .list("entity_id", step.path(), Value::of)
        .build();
  }
}
