package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.AuthenticatedUser;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.cloudify.CloudifyExecutions.Run;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.simulation.DeploymentSimulations;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

record ExecutionRoutes(Orrery engine, CloudifyExecutions runs, DeploymentSimulations simulations) {
  private static final FieldTable<Run> EXECUTION =
      resource(each -> each.execution().status().label());

  /**
   * {@code cfy} prints no events for an execution that has ended by the time that it is answered.
   */
  private static final FieldTable<Run> JUST_BEGUN =
      resource(
          each ->
              each.kind() == CloudifyExecutions.Kind.REAL && each.execution().status().hasEnded()
                  ? "started"
                  : each.execution().status().label());

  List<Route> all() {
    return List.of(
        Route.of("GET /executions", Role.VIEWER, this::list),
        Route.of(
            "GET /executions/{id}",
            Role.VIEWER,
            request -> EXECUTION.one(request, runs.get(request.id(), request.who().role()))),
        Route.of("POST /executions", Role.OPERATOR, this::start),
        Route.of(
            "POST /executions/{id}",
            Role.OPERATOR,
            request -> EXECUTION.after(request, 200, () -> CloudifyExecutions.real(act(request)))));
  }

  private static FieldTable<Run> resource(Function<Run, String> status) {
    return new FieldTable<Run>()
        .text("id", each -> each.execution().id())
        .text("workflow_id", each -> each.execution().workflowId())
        .optional(
            "deployment_id",
            each -> Optional.of(each.execution().deploymentId()).filter(id -> !id.isEmpty()))
        .text("blueprint_id", each -> each.execution().blueprintId())
        .text("status", status)
        .text(
            "status_display",
            status.andThen(label -> label.equals("terminated") ? "completed" : label))
        .text("error", each -> each.execution().error().orElse(""))
        .value("parameters", each -> each.execution().parameters())
        .flag("is_dry_run", each -> each.kind() == CloudifyExecutions.Kind.DRY_RUN)
        .flag("is_system_workflow", ExecutionRoutes::isSystemWorkflow)
        .time("created_at", each -> each.execution().createdAt())
        .optionalTime("started_at", each -> each.execution().startedAt())
        .optionalTime("ended_at", each -> each.execution().endedAt())
        .constant(Value.none(), "scheduled_for")
        .ownedBy(each -> each.execution().createdBy());
  }

  /** In Cloudify, editing an instance is no execution at all. */
  private static boolean isSystemWorkflow(Run run) {
    return run.execution().workflowId().equals("edit_instance");
  }

  private ApiResponse list(ApiRequest request) {
    boolean all = request.parameters().isOn("_include_system_workflows");
    return EXECUTION.list(
        request,
        runs.of(request.all("deployment_id")).filter(each -> all || !isSystemWorkflow(each)));
  }

  private ApiResponse start(ApiRequest request) {
    RequestFields body = request.body();
    body.refuse("force_status", "id", "created_by", "created_at", "is_system_workflow");
    if (body.get("scheduled_time").isPresent()) {
      throw ApiError.bad("'scheduled_time' is not supported: make a schedule with a count of 1");
    }
    ExecutionRequest plain =
        ExecutionRequest.of(
                body.required("deployment_id"), body.required("workflow_id"), request.who().name())
            .withParameters(CloudifyConventions.arguments(body, "parameters"))
            .withCustomParameters(body.isOn("allow_custom_parameters"))
            .withForce(body.isOn("force"))
            .withQueue(body.isOn("queue"));
    ExecutionRequest wanted =
        request.incoming().header("Idempotency-Key").map(plain::withIdempotencyKey).orElse(plain);
    boolean dry = body.isOn("dry_run");
    await(engine.deployments().get(wanted.deploymentId()));
    return JUST_BEGUN.after(
        request,
        201,
        () ->
            starting(
                () ->
                    dry
                        ? rehearse(wanted)
                        : CloudifyExecutions.real(await(engine.executions().start(wanted)))));
  }

  private Run rehearse(ExecutionRequest wanted) {
    ExecutionInfo simulated =
        simulations.run(
            () ->
                simulations
                    .of(wanted.deploymentId())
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
      if (message.startsWith("the idempotency key")) {
        throw ApiError.conflict(message);
      }
      String code =
          switch (e.reason()) {
            case NOT_FOUND ->
                message.contains("no workflow")
                    ? "nonexistent_workflow_error"
                    : message.contains("secrets are needed")
                        ? "unknown_deployment_secret_error"
                        : "illegal_execution_parameters_error";
            case INVALID -> "illegal_execution_parameters_error";
            case CONFLICT -> "dependent_exists_error";
            default -> throw e;
          };
      throw new ApiError(400, code, message);
    }
  }

  private ExecutionInfo act(ApiRequest request) {
    String action = request.body().required("action");
    Run run = runs.get(request.id(), request.who().role());
    return switch (action) {
      case "cancel" -> cancel(run, Cancellation.CANCEL, request.who());
      case "force-cancel" -> cancel(run, Cancellation.FORCE, request.who());
      case "kill" ->
          run.execution().status().hasEnded()
              ? run.execution()
              : cancel(run, Cancellation.KILL, request.who());
      case "resume", "force-resume" -> resume(run, action.equals("force-resume"), request.who());
      default ->
          throw ApiError.bad("'action' is cancel, force-cancel, kill, resume or force-resume");
    };
  }

  private ExecutionInfo cancel(Run run, Cancellation how, AuthenticatedUser who) {
    return ApiError.awaitOr(
        "illegal_action_error",
        engine.executions().cancel(run.execution().id(), how, who.name()),
        Refusal.Reason.CONFLICT,
        Refusal.Reason.NOT_FOUND);
  }

  private ExecutionInfo resume(Run run, boolean reset, AuthenticatedUser who) {
    ExecutionStatus status = run.execution().status();
    boolean allowed =
        status == ExecutionStatus.FAILED
            || status == ExecutionStatus.CANCELLED
            || (status == ExecutionStatus.STARTED && !reset);
    if (!allowed || run.kind() != CloudifyExecutions.Kind.REAL) {
      throw ApiError.conflict("the execution cannot be resumed: it is " + status.label());
    }
    return await(engine.executions().resume(run.execution().id(), reset, who.name()));
  }
}
