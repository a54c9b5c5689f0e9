package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.simulation.DeploymentSimulations;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonViews;
import dev.orrery.spi.rest.RestCaller;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

record ExecutionRoutes(Orrery engine, CloudifyExecutions runs, DeploymentSimulations simulations) {
  List<Route> all() {
    RestResource<ListedExecution> resource = new RestResource<>(table());
    return List.of(
        Route.of(
            "GET /executions", Role.VIEWER, request -> resource.page(request, listed(request))),
        Route.of("GET /executions/{id}", Role.VIEWER, resource.one(this::find)),
        Route.of(
            "POST /executions",
            Role.OPERATOR,
            request -> justStarted(request).after(201, this::start).handle(request)),
        Route.of(
            "POST /executions/{id}",
            Role.OPERATOR,
            resource.after(200, request -> ListedExecution.real(act(request)))));
  }

  private FieldTable<ListedExecution> table() {
    FieldTable<ListedExecution> shared = JsonViews.execution().via(ListedExecution::execution);
    return shared
        .only("id", "workflow_id")
        .optional(
            "deployment_id",
            each -> Optional.of(each.execution().deploymentId()).filter(id -> !id.isEmpty()))
        .and(shared.only("blueprint_id", "status", "status_display", "error"))
        .value("parameters", runs::parametersOf)
        .flag("is_dry_run", each -> each.kind() == ListedExecution.Kind.DRY_RUN)
        .flag("is_system_workflow", ListedExecution::bySystem)
        .and(shared.only("created_at", "started_at", "ended_at"))
        .constant(Value.none(), "scheduled_for")
        .and(ownership(each -> each.execution().createdBy()));
  }

  /**
   * {@code cfy} prints no events for an execution that has ended by the time it is answered, and
   * does not wait for one that is queued. So one that waits for housekeeping, unasked, is pending.
   */
  private RestResource<ListedExecution> justStarted(ApiRequest request) {
    boolean mayBeQueued = request.body().isOn("queue") || request.body().isOn("force");
    Function<ListedExecution, ExecutionStatus> status =
        each ->
            each.kind() == ListedExecution.Kind.REAL && each.execution().status().hasEnded()
                ? ExecutionStatus.STARTED
                : each.execution().status();
    Function<ListedExecution, String> label =
        each ->
            status.apply(each) == ExecutionStatus.QUEUED && !mayBeQueued
                ? "pending"
                : status.apply(each).label();
    return new RestResource<>(table().and(JsonViews.status().via(status)).text("status", label));
  }

  private ListSource<ListedExecution> listed(ApiRequest request) {
    boolean all = request.parameters().isOn("_include_system_workflows");
    return all ? runs.listed() : runs.listed().where(Condition.is("is_system_workflow", "false"));
  }

  private ListedExecution find(ApiRequest request) {
    return runs.get(request.id(), request.who().role());
  }

  private ListedExecution start(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("force_status", "id", "created_by", "created_at", "is_system_workflow");
    if (body.get("scheduled_time").isPresent()) {
      throw ApiError.bad("'scheduled_time' is not supported: make a schedule with a count of 1");
    }
    ExecutionRequest plain =
        ExecutionRequest.of(
                body.required("deployment_id"), body.required("workflow_id"), request.who().name())
            .withParameters(body.arguments("parameters"))
            .withCustomParameters(body.isOn("allow_custom_parameters"))
            .withForce(body.isOn("force"))
            .withQueue(body.isOn("queue"))
            .withLimits(LimitFields.of(body));
    ExecutionRequest keyed =
        request.incoming().header("Idempotency-Key").map(plain::withIdempotencyKey).orElse(plain);
    ExecutionRequest wanted =
        request.incoming().caller().map(caller -> causedBy(caller, keyed)).orElse(keyed);
    boolean dry = body.isOn("dry_run");
    await(engine.deployments().get(wanted.deploymentId()));
    return starting(
        () ->
            dry
                ? dryRun(wanted)
                : ListedExecution.real(await(request.on(engine).executions().start(wanted))));
  }

  /** Cloudify runs a forced execution beside the caller's. Here it waits for its turn. */
  private static ExecutionRequest causedBy(RestCaller caller, ExecutionRequest request) {
    return request
        .withCause(caller.executionId())
        .withQueue(request.queue() || request.force())
        .withTaskRetries(request.taskRetries().orElse(caller.maxRetries()))
        .withTaskRetryInterval(request.taskRetryInterval().orElse(caller.retryInterval()));
  }

  private ListedExecution dryRun(ExecutionRequest wanted) {
    ExecutionInfo simulated =
        simulations.run(
            () ->
                simulations
                    .dryRunOf(wanted.deploymentId())
                    .force(wanted.force())
                    .customParameters(wanted.allowCustomParameters())
                    .execute(wanted.workflowId(), wanted.parameters())
                    .execution());
    return runs.noteDryRun(simulated, wanted.requestedBy());
  }

  /** Gives Cloudify's codes to the refusals of a workflow on a deployment that exists. */
  static <T> T starting(Supplier<T> work) {
    try {
      return work.get();
    } catch (Refusal e) {
      String message = String.valueOf(e.getMessage());
      if (e.code().isPresent()) {
        throw switch (e.code().get()) {
          case UNKNOWN_WORKFLOW -> new ApiError(400, "nonexistent_workflow_error", message);
          case MISSING_SECRETS -> new ApiError(400, "unknown_deployment_secret_error", message);
          case IDEMPOTENCY_KEY_REUSED -> ApiError.conflict(message);
        };
      }
      throw switch (e.reason()) {
        case NOT_FOUND, INVALID -> new ApiError(400, "illegal_execution_parameters_error", message);
        case CONFLICT -> new ApiError(400, "dependent_exists_error", message);
        default -> e;
      };
    }
  }

  private ExecutionInfo act(ApiRequest request) {
    String action = request.body().required("action");
    ListedExecution run = find(request);
    return switch (action) {
      case "cancel" -> cancel(run, Cancellation.CANCEL, request);
      case "force-cancel" -> cancel(run, Cancellation.FORCE, request);
      case "kill" ->
          run.execution().status().hasEnded()
              ? run.execution()
              : cancel(run, Cancellation.KILL, request);
      case "resume", "force-resume" -> resume(run, action.equals("force-resume"), request);
      default ->
          throw ApiError.bad("'action' is cancel, force-cancel, kill, resume or force-resume");
    };
  }

  private ExecutionInfo cancel(ListedExecution run, Cancellation how, ApiRequest request) {
    return ApiError.awaitOr(
        "illegal_action_error",
        request.on(engine).executions().cancel(run.execution().id(), how, request.who().name()),
        Refusal.Reason.CONFLICT,
        Refusal.Reason.NOT_FOUND);
  }

  private ExecutionInfo resume(ListedExecution run, boolean reset, ApiRequest request) {
    ExecutionStatus status = run.execution().status();
    boolean allowed =
        status == ExecutionStatus.FAILED
            || status == ExecutionStatus.CANCELLED
            || (status == ExecutionStatus.STARTED && !reset);
    if (!(allowed || request.mayBeRepeat()) || run.kind() != ListedExecution.Kind.REAL) {
      throw ApiError.conflict("the execution cannot be resumed: it is " + status.label());
    }
    return await(
        request.on(engine).executions().resume(run.execution().id(), reset, request.who().name()));
  }
}
