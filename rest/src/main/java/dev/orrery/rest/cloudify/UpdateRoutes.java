package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Accepted;
import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.Orrery;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.UpdateViews;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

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

  private static final FieldTable<Dependency> CONSUMER =
      new FieldTable<Dependency>()
          .text("deployment", Dependency::consumerId)
          .text("dependency_type", each -> each.kind().label())
          .constant(Value.of(Routes.TENANT), "tenant");

  /** {@code cfy} joins the path, so even a relationship's index must be text. */
  private static final FieldTable<PlanChange> STEP =
      UpdateViews.step()
          .only("action", "entity_type")
          .value("entity_id", each -> JsonBuilder.items(each.path(), Value::of));

  private static final int EXECUTION_ID_LENGTH = 36;

  private final Orrery engine;
  private final Register<Update> updates;
  private final JournaledUpdates journaled;

  UpdateRoutes(Orrery engine, Documents documents) {
    this.engine = engine;
    this.journaled = new JournaledUpdates(engine);
    this.updates =
        new Register<>(
            documents,
            "update",
            Update.class,
            Update::id,
            each -> Optional.of(each.deploymentId()));
  }

  List<Route> all() {
    RestResource<Update> resource = new RestResource<>(table());
    return List.of(
        Route.of(
            "POST /deployment-updates/{id}/update/initiate",
            Role.OPERATOR,
            resource.after(200, this::initiate)),
        Route.of("GET /deployment-updates", Role.VIEWER, resource.list(this::list)),
        Route.of("GET /deployment-updates/{id}", Role.VIEWER, resource.one(this::find)));
  }

  private FieldTable<Update> table() {
    return new FieldTable<Update>()
        .text("id", Update::id)
        .text("deployment_id", Update::deploymentId)
        .optional("execution_id", Update::executionId)
        .text("state", this::stateOf)
        .text("old_blueprint_id", Update::oldBlueprintId)
        .text("new_blueprint_id", Update::newBlueprintId)
        .value("old_inputs", Update::oldInputs)
        .value("new_inputs", Update::newInputs)
        .value("steps", Update::steps)
        .list("recursive_dependencies", this::consumersOf, CONSUMER)
        .time("created_at", Update::createdAt)
        .and(ownership(Update::createdBy));
  }

  private Stream<Update> list(ApiRequest request) {
    List<String> ids = request.all("deployment_id");
    Stream<ExecutionInfo> executions =
        ids.isEmpty()
            ? await(engine.executions().list()).stream()
            : ids.stream()
                .distinct()
                .flatMap(
                    id -> Futures.find(engine.executions().list(id)).orElse(List.of()).stream());
    return executions
        .filter(each -> each.workflowId().equals("update"))
        .flatMap(
            each ->
                updates
                    .get(each.deploymentId() + "-" + each.id())
                    .or(
                        () ->
                            Optional.of(each).filter(JournaledUpdates::isUpdate).map(journaled::of))
                    .stream());
  }

  private Update find(ApiRequest request) {
    String executionId = StringUtils.right(request.id(), EXECUTION_ID_LENGTH);
    return updates
        .get(request.id())
        .or(
            () ->
                Futures.find(engine.executions().get(executionId))
                    .filter(JournaledUpdates::isUpdate)
                    .map(journaled::of)
                    .filter(update -> update.id().equals(request.id())))
        .orElseThrow(() -> ApiError.notFound("there is no update '%s'".formatted(request.id())));
  }

  private String stateOf(Update update) {
    return update
        .executionId()
        .map(id -> UpdateViews.stateOf(await(engine.executions().get(id))))
        .orElse("preview");
  }

  private List<Dependency> consumersOf(Update update) {
    return await(engine.deployments().dependencies()).stream()
        .filter(link -> link.producerId().equals(update.deploymentId()))
        .toList();
  }

  private Update initiate(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("workflow_id", "install_first", "auto_correct_types");
    UpdateRequest same =
        UpdateRequest.of(request.id(), request.who().name())
            .withInputs(body.arguments("inputs"))
            .withReinstallList(body.texts("reinstall_list").orElse(List.of()))
            .withOptions(
                Stream.of(UpdateOption.values())
                    .filter(each -> body.isOn(each.parameter()))
                    .toArray(UpdateOption[]::new));
    UpdateRequest wanted = body.text("blueprint_id").map(same::withBlueprintId).orElse(same);
    UpdateSettings settings = UpdateSettings.DEFAULT.withQueue(body.isOn("queue"));
    settings = body.number("to_revision").map(settings::withToRevision).orElse(settings);
    settings =
        body.get(MaxUnavailable.PARAMETER)
            .map(given -> MaxUnavailable.parse(given.display()))
            .map(settings::withMaxUnavailable)
            .orElse(settings);
    if (body.isOn("preview")) {
      return of(
          accepted(engine.deployments().previewUpdateWith(wanted, settings)),
          Optional.empty(),
          request);
    }
    ExecutionLimits limits = LimitFields.of(body);
    wanted = limits.taskRetries().map(wanted::withTaskRetries).orElse(wanted);
    wanted = limits.taskRetryInterval().map(wanted::withTaskRetryInterval).orElse(wanted);
    settings = limits.timeLimit().map(settings::withTimeLimit).orElse(settings);
    StartedUpdate started = accepted(request.on(engine).deployments().updateWith(wanted, settings));
    Update update = of(started.preview(), Optional.of(started.execution().id()), request);
    updates.add(update);
    return update;
  }

  private static <T> T accepted(CompletionStage<Accepted<T>> request) {
    return CloudifyConventions.awaitWithInputs(request, "bad_parameters_error").value();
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
        STEP.ofAll(
            preview.steps().stream().filter(it -> it.entity() != PlanChange.Entity.INPUT).toList()),
        request.who().name(),
        Instant.now());
  }
}
