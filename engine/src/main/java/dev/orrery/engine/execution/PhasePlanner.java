package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionResult;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.InstanceCounts;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.read.functions.BlueprintLabels;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.InstanceIdGenerator;
import dev.orrery.engine.store.seal.ExecutionDigestBuilder;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.registry.AvailabilityRules;
import dev.orrery.engine.workflow.registry.CascadingWorkflow;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks workflows what is next, and stores their answers. Every call may block. */
public final class PhasePlanner {
  private static final Logger LOG = LoggerFactory.getLogger(PhasePlanner.class);

  private final WorkflowRegistry workflows;
  private final HeapBudget heap;
  private final Shelves shelves;
  private final ContentStore contents;
  private final AttemptRunner runner;
  private final Supplier<DefaultScheduleUpdater> schedules;

  /** Where the things that workflows ask for are kept. */
  public record Shelves(
      FunctionEnvironment functions,
      History history,
      InstanceIdGenerator ids,
      LogBuffer logBuffer) {
    ContentStore contents() {
      return functions.contents();
    }

    Catalog catalog() {
      return functions.catalog();
    }
  }

  public PhasePlanner(
      WorkflowRegistry workflows,
      HeapBudget heap,
      Shelves shelves,
      AttemptRunner runner,
      Supplier<DefaultScheduleUpdater> schedules) {
    this.heap = heap;
    this.workflows = workflows;
    this.shelves = shelves;
    this.contents = shelves.contents();
    this.runner = runner;
    this.schedules = schedules;
  }

  /**
   * The request that starts an execution, with its first phase if that can be known now.
   *
   * @throws Refusal if it cannot run
   */
  public DeploymentChange start(ExecutionSpec spec, Deployment state, InstanceStates states) {
    EngineWorkflowContext context =
        EngineWorkflowContext.of(shelves, runner, state.wouldBegin(spec), state, states);
    requireReady(context);
    Optional<PlannedPhase> first =
        workflows.get(spec.implementation()).isPure()
                && ask(context, new WorkflowCall()) instanceof Next.Phase phase
            ? Optional.of(store(phase, context))
            : Optional.empty();
    return new DeploymentChange.Start(spec, first, state.head().version());
  }

  /**
   * The request that queues an execution.
   *
   * @throws Refusal if its parameters name what the deployment lacks
   */
  public DeploymentChange queue(ExecutionSpec spec, Deployment state, InstanceStates states) {
    check(EngineWorkflowContext.of(shelves, runner, state.wouldBegin(spec), state, states));
    return new DeploymentChange.Enqueue(spec, state.executions());
  }

  /** What it would take to resume an execution that has ended. */
  public ResumePlan resumption(ExecutionInfo ended, Deployment state, InstanceStates states) {
    Optional<String> obstacle = state.obstacleToResuming(ended);
    if (obstacle.isPresent()) {
      return new ResumePlan(obstacle, Optional.empty());
    }
    EngineWorkflowContext context =
        EngineWorkflowContext.of(shelves, runner, state.latest().orElseThrow(), state, states);
    return new ResumePlan(
        guarded(context, workflow -> workflow.obstacleToResuming(context)),
        context.earlier().last());
  }

  /**
   * The request that takes up an execution that has ended.
   *
   * @param reset whether operations that were cut off may run again
   * @throws Refusal if it cannot be taken up
   */
  public DeploymentChange resume(
      ExecutionInfo ended,
      Deployment state,
      InstanceStates states,
      boolean reset,
      String requestedBy) {
    heap.requireRoomFor(contents.layout(state.topology()).topology());
    ResumePlan resumption = resumption(ended, state, states);
    Optional<String> refusal = resumption.refusal(reset);
    if (refusal.isPresent()) {
      throw new Refusal(
          Refusal.Reason.CONFLICT,
          "the %s (execution %s) cannot be resumed: %s"
              .formatted(ended.workflowId(), ended.id(), refusal.get()));
    }
    Optional<PlannedPhase> rest =
        resumption.last().map(last -> last.planned().continuedBy(contents.put(last.rest())));
    return new DeploymentChange.Resume(ended.id(), rest, state.head().version(), requestedBy);
  }

  /**
   * What follows the phases that the unfinished execution has been through.
   *
   * @param errandFailure why an errand of the last of them failed, if one did
   */
  DeploymentChange next(
      Deployment state,
      InstanceStates states,
      StateLoader stateLoader,
      WorkflowCall workflowCall,
      Optional<String> errandFailure) {
    Execution execution = state.unfinished().orElseThrow();
    EngineWorkflowContext context =
        EngineWorkflowContext.of(shelves, runner, execution, state, states);
    if (execution.cancellation().isPresent()) {
      if (execution.cancellation().get() == Cancellation.CANCEL) {
        tellOfCancel(context);
      }
      return end(
          state, stateLoader, conclusion(ExecutionStatus.CANCELLED, Next.success(), context));
    }
    Next next =
        errandFailure.<Next>map(Next::failure).orElseGet(() -> askOrFail(context, workflowCall));
    if (next instanceof Next.Phase phase) {
      // What a workflow has logged stands before the phase that follows.
      shelves.logBuffer().flush();
      return new DeploymentChange.BeginPhase(
          execution.number(), execution.phases().size(), store(phase, context));
    }
    Next.End end = (Next.End) next;
    ExecutionStatus status =
        end.error().isPresent() ? ExecutionStatus.FAILED : ExecutionStatus.TERMINATED;
    return end(state, stateLoader, conclusion(status, end, context));
  }

  private static ExecutionResult conclusion(
      ExecutionStatus status, Next.End end, EngineWorkflowContext context) {
    Layout layout = context.layout();
    InstanceCounts counts = InstanceCounts.of(layout, context.states());
    return new ExecutionResult(
        status,
        end.error(),
        end.failures(),
        counts,
        SubscriptionExpiry.after(
            context.state(), layout, context.states(), context.facts(), counts));
  }

  /** No instance has anything left to journal, so only the deployment can outdate the tally. */
  DeploymentChange end(Deployment state, StateLoader stateLoader, ExecutionResult result) {
    // An execution shows its end only when its whole log can be read.
    shelves.logBuffer().flush();
    ExecutionDigestBuilder builder = new ExecutionDigestBuilder();
    stateLoader.readUnsealed(state.id(), builder::add);
    Digest tally = contents.put(builder.finish());
    return new DeploymentChange.End(state.executions(), result, tally, state.head().version());
  }

  /** As {@link WorkflowContext#requireRunnable}, outside any execution. */
  public void requireRunnable(
      String deploymentId, Layout layout, InstanceStates states, Schedule schedule) {
    heap.requireRoomFor(layout.topology());
    new ScheduleCheck(deploymentId, layout, states, shelves.functions(), runner).check(schedule);
  }

  /** Refuses a move between two layouts if the second one's labels have no allowed values. */
  public void requireLabels(DeploymentInfo deployment, Layout from, Layout to) {
    var unused = new BlueprintLabels(shelves.functions(), deployment).leaving(from).adopting(to);
  }

  /** Tells the workflow that this execution's driver is gone. */
  void release(ExecutionSpec spec) {
    workflows.lookUp(spec.implementation()).ifPresent(each -> each.release(spec.executionId()));
  }

  private void tellOfCancel(EngineWorkflowContext context) {
    try {
      workflowOf(context).cancelled(context);
    } catch (RuntimeException e) {
      LOG.debug("The workflow {} threw, which stops no cancel", context.workflowId(), e);
    }
  }

  private Next askOrFail(EngineWorkflowContext context, WorkflowCall workflowCall) {
    try {
      if (context.earlier().isEmpty()) {
        requireReady(context);
      }
      Next next = ask(context, workflowCall);
      if (next instanceof Next.End end && end.error().isEmpty() && installsThePlan(context)) {
        schedules
            .get()
            .complete(
                context.state().info().orElseThrow(),
                context.layout().topology(),
                context.spec().requestedBy());
      }
      return next;
    } catch (Refusal e) {
      if (e.reason() == Refusal.Reason.UNAVAILABLE) {
        throw e;
      }
      return Next.failure(String.valueOf(e.getMessage()));
    }
  }

  private static boolean installsThePlan(EngineWorkflowContext context) {
    return context.workflowId().matches("install|update")
        && context.spec().parameters().get("preview").filter(Value::truthy).isEmpty();
  }

  /** A phase that adopts a plan must leave a note of the default schedules until then. */
  private void prepareSchedules(Next.Phase phase, EngineWorkflowContext context) {
    if (phase.blueprint().isPresent() && phase.topology().isPresent()) {
      schedules
          .get()
          .prepare(
              context.state().info().orElseThrow(),
              context.layout().plan(),
              phase.topology().get(),
              context.spec().requestedBy())
          .run();
    }
  }

  private void requireReady(EngineWorkflowContext context) {
    check(context);
    ExecutionSpec spec = context.spec();
    Optional<Refusal> unavailable =
        AvailabilityRules.refusal(
            spec.workflowId(), spec.implementation(), context.layout(), context::stateOf);
    if (unavailable.isPresent()) {
      throw unavailable.get();
    }
  }

  private void check(EngineWorkflowContext context) {
    heap.requireRoomFor(context.layout().topology());
    var unused =
        guarded(
            context,
            workflow -> {
              workflow.check(context);
              return true;
            });
  }

  private Next ask(EngineWorkflowContext context, WorkflowCall workflowCall) {
    return guarded(
        context,
        workflow -> {
          Next next = workflowCall.ask(workflow, context);
          if (Objects.requireNonNull(next, "it gave no answer") instanceof Next.Phase phase) {
            Layout layout = phase.topology().map(Layout::new).orElseGet(context::layout);
            phase.topology().ifPresent(heap::requireRoomFor);
            context.requireRunnable(layout, phase.schedule());
            var unused = context.labelsAfter(phase);
            prepareSchedules(phase, context);
          }
          return next;
        });
  }

  private Workflow workflowOf(EngineWorkflowContext context) {
    WorkflowImplementation implementation = context.spec().implementation();
    return CascadingWorkflow.ifDeclared(workflows.get(implementation), implementation, context);
  }

  /** Turns whatever a workflow's code throws into a refusal. */
  private <T> T guarded(EngineWorkflowContext context, Function<Workflow, T> question) {
    Workflow workflow = workflowOf(context);
    try {
      return question.apply(workflow);
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      String name = context.workflowId();
      LOG.debug("The workflow {} threw", name, e);
      throw new Refusal(
          Refusal.Reason.INVALID, "the workflow '%s' broke: %s".formatted(name, e), e);
    }
  }

  private PlannedPhase store(Next.Phase phase, EngineWorkflowContext context) {
    return new PlannedPhase(
        phase.name(),
        contents.put(new ScheduleEncryption(context.secrecy()).of(phase.schedule())),
        phase.topology().map(contents::put),
        phase.blueprint(),
        context.labelsAfter(phase),
        phase.errands(),
        phase.memo(),
        false);
  }
}
