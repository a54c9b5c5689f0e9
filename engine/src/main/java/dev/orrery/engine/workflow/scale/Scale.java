package dev.orrery.engine.workflow.scale;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSchedule;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.engine.workflow.lifecycle.UninstallSteps;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Changes the count of a node or a scaling group. An instance is listed before anything runs on it
 * and until it has been taken down, so that no failure, cancel or crash loses sight of one.
 */
public final class Scale extends BuiltInWorkflow {
  private static final String ABORT = "abort";
  private static final String DROP_ABORTED = "drop aborted";
  private static final String SCALE_OUT = "scale out";
  private static final String ROLL_BACK = "roll back";
  private static final String RESTORE = "restore";
  private static final String SCALE_IN = "scale in";
  private static final String DROP = "drop";

  public Scale() {
    super("scale", ScaleRequest.declared());
  }

  @Override
  public void check(WorkflowContext context) {
    ScaleRequest.of(context).checkHints(context.layout());
  }

  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    return lastPhase(context)
        .filter(phase -> phase.name().equals(RESTORE) && phase.unfinished().isEmpty())
        .map(phase -> "it has rolled back; start it again");
  }

  @Override
  public Next next(WorkflowContext context) {
    ScaleRequest request = ScaleRequest.of(context);
    if (context.earlier().isEmpty()) {
      return abort(context, request).orElseGet(() -> begin(context, request));
    }
    int at = context.earlier().size() - 1;
    PhaseResult last = context.earlier().get(at);
    return switch (last.name()) {
      case ABORT -> last.succeeded() ? dropAborted(context) : Next.endingAs(last);
      case DROP_ABORTED -> begin(context, request);
      case SCALE_OUT ->
          last.succeeded() || !request.rollsBack()
              ? Next.endingAs(last)
              : Next.phase(ROLL_BACK, new ScaleRollback(context, at).takeDown(request.onFailure()));
      case ROLL_BACK ->
          last.succeeded()
              ? Next.phase(RESTORE, new ScaleRollback(context, at - 1).restoreProperties())
                  .changingTo(context.layoutBefore(at - 1).topology())
              : failedOutward(context.earlier().get(at - 1), last);
      case RESTORE -> failedOutward(context.earlier().get(at - 2), context.earlier().get(at - 1));
      case SCALE_IN -> last.succeeded() ? drop(context, request, last) : Next.endingAs(last);
      default -> Next.endingAs(last);
    };
  }

  /** Uninstalls what earlier scales added and did not finish, if that is asked for. */
  private static Optional<Next> abort(WorkflowContext context, ScaleRequest request) {
    Optional<Layout> settled =
        request.abortsStarted() ? context.layoutBeforeUnfinishedRuns() : Optional.empty();
    if (settled.isEmpty()) {
      return Optional.empty();
    }
    TopologyChange unfinished = TopologyChange.between(settled.get(), context.layout());
    if (unfinished.added().isEmpty() || !unfinished.removed().isEmpty()) {
      return Optional.empty();
    }
    request.checkAgainst(settled.get(), context::stateOf);
    return Optional.of(Next.phase(ABORT, uninstall(context, request, unfinished.added())));
  }

  private static Next dropAborted(WorkflowContext context) {
    return Next.phase(DROP_ABORTED, Schedule.builder().build())
        .changingTo(context.layoutBeforeUnfinishedRuns().orElseThrow().topology());
  }

  private static Next begin(WorkflowContext context, ScaleRequest request) {
    if (request.delta() == 0) {
      return Next.success();
    }
    TopologyChange change =
        request.change(context.layout(), context::stateOf, context::newInstanceId);
    if (request.delta() > 0) {
      requireStartedContainers(context, change);
      return Next.phase(SCALE_OUT, connect(context, change)).changingTo(change.after());
    }
    // States had a say in the choice, and the uninstall changes them.
    List<Value> chosen = change.removed().stream().<Value>map(each -> Value.of(each.id())).toList();
    return Next.phase(SCALE_IN, uninstall(context, request, change.removed()))
        .remembering(new Value.Items(chosen));
  }

  /** What is put into a half-made container would go with it, and still be listed as started. */
  private static void requireStartedContainers(WorkflowContext context, TopologyChange change) {
    Layout after = new Layout(change.after());
    List<String> unready =
        change.added().stream()
            .flatMap(each -> after.containerOf(each).stream())
            .filter(it -> after.nodeOf(it).operations().containsKey(UninstallSteps.DELETE))
            .map(NodeInstance::id)
            .filter(id -> context.layout().find(id).isPresent())
            .filter(id -> context.stateOf(id) != InstanceState.STARTED)
            .distinct()
            .toList();
    if (!unready.isEmpty()) {
      throw Refusal.conflict(
          "new instances would lie in %s, which is not started: install or heal that first"
              .formatted(WorkflowParameters.listed(unready)));
    }
  }

  private static Next drop(WorkflowContext context, ScaleRequest request, PhaseResult uninstalled) {
    List<String> chosen =
        ((Value.Items) uninstalled.memo()).values().stream().map(Value::display).toList();
    TopologyChange change = request.removing(context.layout(), chosen, context::newInstanceId);
    return Next.phase(DROP, connect(context, change)).changingTo(change.after());
  }

  private static Schedule uninstall(
      WorkflowContext context, ScaleRequest request, List<NodeInstance> leaving) {
    return UninstallSchedule.of(CurrentInstances.of(context), leaving, request.onFailure());
  }

  /**
   * Installs what is added, and establishes the links that others gain: also those of {@code
   * all_to_one} sources whose target had to go.
   */
  private static Schedule connect(WorkflowContext context, TopologyChange change) {
    Map<String, Set<Link>> gained = new HashMap<>();
    change.linked().forEach((source, links) -> gained.put(source, Set.copyOf(links)));
    return InstallSchedule.of(
        CurrentInstances.of(context).in(new Layout(change.after())),
        change.added(),
        (source, link) ->
            gained.getOrDefault(source.id(), Set.of()).contains(link)
                && context.stateOf(source.id()).isLive());
  }

  /** The end of a scale out that failed, with what came of rolling it back. */
  private static Next failedOutward(PhaseResult install, PhaseResult rollback) {
    String sequel =
        rollback.succeeded()
            ? "; the new instances were rolled back" + despite(rollback.ignoredFailures())
            : "; the new instances stay, because in rolling back "
                + Next.endingAs(rollback).error().orElseThrow();
    return new Next.End(
        Next.endingAs(install).error().map(error -> error + sequel),
        Stream.concat(install.failures().stream(), rollback.failures().stream()).toList());
  }

  private static String despite(List<OperationFailure> ignored) {
    return ignored.isEmpty()
        ? ""
        : ", though these failed: "
            + WorkflowParameters.listed(
                ignored.stream().map(each -> each.operation().toString()).toList());
  }
}
