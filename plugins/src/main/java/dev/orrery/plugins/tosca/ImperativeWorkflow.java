package dev.orrery.plugins.tosca;

import static java.util.stream.Collectors.joining;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Assertion;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Compound;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Condition;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the steps that a TOSCA template's {@code workflows} has put in the plan. */
final class ImperativeWorkflow implements Workflow {
  static final String TASK = "workflow";
  private static final String LAST = "states";

  /** What every instance is after a workflow that stands in for a generated one. */
  private static final Map<String, InstanceState> GOALS =
      Map.of(
          "deploy",
          InstanceState.STARTED,
          "install",
          InstanceState.STARTED,
          "undeploy",
          InstanceState.DELETED,
          "uninstall",
          InstanceState.DELETED);

  @Override
  public String name() {
    return TASK;
  }

  @Override
  public Next next(WorkflowContext context) {
    ToscaWorkflow body =
        ToscaWorkflow.of(
            Objects.requireNonNull(context.layout().plan().workflows().get(context.workflowId())));
    List<PhaseResult> earlier = context.earlier();
    if (earlier.isEmpty()) {
      body.preconditions().forEach(each -> require(each, context));
    }
    Optional<Next.Phase> steps = new StepPhasePlanner(context).plan(body);
    if (steps.isPresent()) {
      return steps.get();
    }
    Optional<PhaseResult> failed = earlier.stream().filter(phase -> !phase.succeeded()).findFirst();
    if (failed.isPresent()) {
      return Next.endingAs(failed.get());
    }
    // Other workflows go by the states, whether or not the steps have set them.
    Schedule.Builder states = Schedule.builder();
    InstanceState goal = GOALS.get(context.workflowId());
    for (NodeInstance each : context.layout().topology().instances()) {
      if (goal != null && context.stateOf(each.id()) != goal) {
        states.add(each.id(), List.of(Step.set(goal)));
      }
    }
    Schedule last = states.build();
    return last.segments().isEmpty() ? Next.success() : Next.phase(LAST, last);
  }

  private static void require(ToscaWorkflow.Targets targets, WorkflowContext context) {
    Optional<NodeInstance> unmet =
        StepPhasePlanner.instancesOf(targets, context)
            .filter(each -> !new ConditionEvaluator(context, each).passes(targets))
            .findFirst();
    if (unmet.isPresent()) {
      Condition failed = targets.conditionOn(unmet.get().nodeId()).orElseThrow();
      throw new Refusal(
          Refusal.Reason.RULED_OUT,
          "the workflow '%s' is not available: its precondition on %s does not hold for %s"
              .formatted(
                  context.workflowId(),
                  attributesIn(failed).distinct().collect(joining(", ")),
                  unmet.get().id()));
    }
  }

  private static Stream<String> attributesIn(Condition condition) {
    return condition instanceof Compound compound
        ? compound.parts().stream().flatMap(ImperativeWorkflow::attributesIn)
        : Stream.of(((Assertion) condition).attribute());
  }

  /** A resume runs only the rest of the last phase. */
  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    return earlier.stream()
        .limit(Math.max(0, earlier.size() - 1))
        .filter(phase -> !phase.succeeded())
        .findFirst()
        .map(any -> "other steps have run since one failed; start the workflow again");
  }
}
