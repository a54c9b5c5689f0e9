package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionResult;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.InstanceCounts;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.VerdictChanges;
import dev.orrery.engine.execution.WorkflowContextFactory.Context;
import dev.orrery.engine.instance.state.DurationText;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.seal.ExecutionDigestBuilder;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import dev.orrery.engine.workflow.operate.FullOperationNames;
import dev.orrery.engine.workflow.registry.AvailabilityRules;
import dev.orrery.engine.workflow.registry.CascadingWorkflow;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks workflows what is next, and stores their answers. Every call may block. */
public record PhasePlanner(
    WorkflowRegistry workflows,
    WorkflowContextFactory contexts,
    StateLoader stateLoader,
    ContentStore contents,
    HeapBudget heap,
    DefaultScheduleUpdater schedules,
    LogBuffer logBuffer,
    FollowUps followUps,
    InstantSource clock) {
  private static final Logger LOG = LoggerFactory.getLogger(PhasePlanner.class);

  /**
   * The request that starts an execution, with its first phase if that can be known now.
   *
   * @throws Refusal if it cannot run
   */
  public DeploymentChange start(ExecutionSpec spec, Deployment state, InstanceStates states) {
    Context context = contexts.of(state.wouldBegin(spec), state, states);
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
    Context context = contexts.of(state.wouldBegin(spec), state, states);
    if (state.isFreeButForHousekeeping() && !spec.isScheduled()) {
      requireReady(context); // No instance changes its state before this one's turn.
    } else {
      check(context);
    }
    return new DeploymentChange.Enqueue(spec, state.executions());
  }

  /**
   * An execution whose jar has gone would fail, or skip the operations whose failures it ignores.
   * So it is not run, unless it is being cancelled.
   *
   * @throws Refusal if this engine lacks the workflow or a plugin of the unfinished execution
   */
  public void requireCode(Deployment state) {
    Optional<Execution> running = state.unfinished().filter(it -> it.cancellation().isEmpty());
    if (running.isPresent() && !contexts.scheduleCheck().runner().simulates()) {
      List<PlannedPhase> phases = running.get().phases();
      requireCode(
          state,
          running.get().spec(),
          phases.stream().skip(Math.max(0, phases.size() - 1)).findFirst());
    }
  }

  private void requireCode(Deployment state, ExecutionSpec spec, Optional<PlannedPhase> phase) {
    ScheduleCheck check = contexts.scheduleCheck();
    Layout layout = contents.layout(state.topology());
    Optional<String> plugin =
        spec.implementation()
            .plugin()
            .map(
                own ->
                    Optional.ofNullable(layout.plan().workflows().get(spec.workflowId()))
                        .map(WorkflowDefinition::plugin)
                        .orElse(own))
            .filter(declared -> check.lacksPlugin(state.id(), layout.plan(), declared))
            .or(
                () ->
                    phase.flatMap(
                        it ->
                            check.missingPlugin(
                                state.id(), layout, contents.schedule(it.schedule()))));
    if (plugin.isPresent() || workflows.lookUp(spec.implementation()).isEmpty()) {
      throw Refusal.conflict(
          "the %s of %s (execution %s) cannot go on, since this engine has no %s. Add it again (a jar belongs in orrery.extensions.folder)"
              .formatted(
                  spec.workflowId(),
                  state.id(),
                  spec.executionId(),
                  plugin
                      .map("plugin '%s'"::formatted)
                      .orElse("workflow '%s'".formatted(spec.implementation().name()))));
    }
  }

  /** What it would take to resume an execution that has ended. */
  public ResumePlan resumePlan(ExecutionInfo ended, Deployment state, InstanceStates states) {
    Optional<String> obstacle = state.obstacleToResuming(ended);
    if (obstacle.isPresent()) {
      return new ResumePlan(obstacle, Optional.empty());
    }
    Execution execution = state.remembered(ended.id()).orElseThrow();
    stateLoader.recallProgress(execution, state, states);
    Context context = contexts.of(execution, state, states);
    return new ResumePlan(
        guarded(context, workflow -> workflow.obstacleToResuming(context)),
        context.earlier().last());
  }

  /**
   * The request that resumes an execution that has ended.
   *
   * @param reset whether operations that were cut off may run again
   * @throws Refusal if it cannot be resumed
   */
  public DeploymentChange resume(
      ExecutionInfo ended, Deployment state, InstanceStates states, boolean reset, Requester by) {
    heap.requireRoomFor(contents.layout(state.topology()).topology());
    ResumePlan resumption = resumePlan(ended, state, states);
    Optional<String> refusal = resumption.refusal(reset);
    if (refusal.isPresent()) {
      throw Refusal.conflict(
          "the %s (execution %s) cannot be resumed: %s"
              .formatted(ended.workflowId(), ended.id(), refusal.get()));
    }
    if (!state.isIdleButForSchedules()) {
      throw state.busy().orElseThrow();
    }
    boolean followed = state.remembered(ended.id()).orElseThrow().number() != state.executions();
    BiFunction<String, List<Step>, List<Step>> outdating =
        (id, steps) ->
            followed
                ? StoredVerdicts.afterResumed(steps, states.of(id).systemProperties())
                : List.of();
    Optional<PlannedPhase> rest =
        resumption
            .last()
            .map(last -> last.planned().continuedBy(contents.put(last.rest(outdating))));
    requireCode(state, state.remembered(ended.id()).orElseThrow().spec(), rest);
    return new DeploymentChange.Resume(ended.id(), rest, state.head().version(), by);
  }

  /**
   * What follows the phases that the unfinished execution has been through.
   *
   * @param errandFailure why an errand of the last of them failed, if one did
   */
  DeploymentChange next(
      Deployment state,
      InstanceStates states,
      WorkflowCall workflowCall,
      Optional<String> errandFailure) {
    Execution execution = state.unfinished().orElseThrow();
    Context context = contexts.of(execution, state, states);
    if (execution.timedOutAt().isPresent()) {
      String limit = DurationText.of(execution.spec().timeLimit().orElseThrow());
      Next.End late = Next.failure("its time limit of %s s was reached".formatted(limit));
      return end(state, states, resultOf(ExecutionStatus.FAILED, late, context));
    }
    if (execution.cancellation().isPresent()) {
      if (execution.cancellation().get() == Cancellation.CANCEL) {
        tellOfCancel(context);
      }
      return end(state, states, resultOf(ExecutionStatus.CANCELLED, Next.success(), context));
    }
    Next next =
        errandFailure.<Next>map(Next::failure).orElseGet(() -> askOrFail(context, workflowCall));
    if (next instanceof Next.Phase phase) {
      // What a workflow has logged stands before the phase that follows.
      logBuffer.flush();
      return new DeploymentChange.BeginPhase(
          execution.number(), execution.phases().size(), store(phase, context));
    }
    Next.End end = (Next.End) next;
    ExecutionStatus status =
        end.error().isPresent() ? ExecutionStatus.FAILED : ExecutionStatus.TERMINATED;
    return end(state, states, resultOf(status, end, context));
  }

  private static ExecutionResult resultOf(ExecutionStatus status, Next.End end, Context context) {
    Layout layout = context.layout();
    InstanceCounts counts = InstanceCounts.of(layout, context.states);
    return new ExecutionResult(
        status,
        end.error(),
        end.failures(),
        counts,
        SubscriptionExpiry.after(context.state, layout, context.states, context.facts(), counts));
  }

  /** No instance has anything left to journal, so only the deployment can outdate the digest. */
  DeploymentChange end(Deployment state, InstanceStates states, ExecutionResult result) {
    // An execution shows its end only when its whole log can be read.
    logBuffer.flush();
    ExecutionDigestBuilder builder = new ExecutionDigestBuilder();
    stateLoader.readUnsealed(state.id(), builder::add);
    Instant now = clock.instant();
    List<DeploymentEvent> leading =
        new ArrayList<>(VerdictChanges.of(state, contents.layout(state.topology()), states, now));
    if (result.status() == ExecutionStatus.TERMINATED) {
      followUps
          .of(state)
          .forEach(each -> leading.add(new DeploymentEvent.ExecutionQueued(each, now)));
    }
    state.head().rowsOf(state.id(), leading).forEach(builder::add);
    Digest digest = contents.put(builder.finish());
    return new DeploymentChange.End(
        state.latest().orElseThrow().number(), leading, result, digest, state.head().version());
  }

  /** Tells the workflow that this execution's driver is gone. */
  void release(ExecutionSpec spec) {
    workflows.lookUp(spec.implementation()).ifPresent(each -> each.release(spec.executionId()));
  }

  private void tellOfCancel(Context context) {
    try {
      workflowOf(context).cancelled(context);
    } catch (RuntimeException e) {
      LOG.debug("The workflow {} threw, which stops no cancel", context.workflowId(), e);
    }
  }

  private Next askOrFail(Context context, WorkflowCall workflowCall) {
    try {
      if (context.earlier().isEmpty()) {
        requireReady(context);
      }
      Next next = ask(context, workflowCall);
      if (next instanceof Next.End end && end.error().isEmpty() && installsThePlan(context)) {
        schedules.complete(
            context.state.info().orElseThrow(),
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

  private static boolean installsThePlan(Context context) {
    return context.workflowId().matches("install|update")
        && context.spec().parameters().get("preview").filter(Value::truthy).isEmpty();
  }

  /** A phase that adopts a plan must leave a note of the default schedules until then. */
  private void prepareSchedules(Next.Phase phase, Context context) {
    if (phase.blueprint().isPresent() && phase.topology().isPresent()) {
      DeploymentInfo info = context.state.info().orElseThrow();
      String requestedBy = context.spec().requestedBy();
      schedules.prepare(info, context.layout().plan(), phase.topology().get(), requestedBy).run();
    }
  }

  private void requireReady(Context context) {
    check(context);
    ExecutionSpec spec = context.spec();
    followUps.requireStillWanted(spec, context);
    Optional<Refusal> unavailable =
        AvailabilityRules.refusal(
            spec.workflowId(), spec.implementation(), context.layout(), context::stateOf);
    if (unavailable.isPresent()) {
      throw unavailable.get();
    }
  }

  private void check(Context context) {
    heap.requireRoomFor(context.layout().topology());
    var unused =
        guarded(
            context,
            workflow -> {
              workflow.check(context);
              return true;
            });
  }

  private Next ask(Context context, WorkflowCall workflowCall) {
    return guarded(
        context,
        workflow -> {
          Next next = workflowCall.ask(workflow, context);
          if (Objects.requireNonNull(next, "it gave no answer") instanceof Next.Phase given) {
            Layout layout = given.topology().map(Layout::new).orElseGet(context::layout);
            Next.Phase phase = FullOperationNames.of(given, layout);
            phase.topology().ifPresent(heap::requireRoomFor);
            context.requireRunnable(layout, phase.schedule());
            var unused = context.labelsAfter(phase);
            prepareSchedules(phase, context);
            return phase;
          }
          return next;
        });
  }

  private Workflow workflowOf(Context context) {
    WorkflowImplementation implementation = context.spec().implementation();
    return CascadingWorkflow.ifDeclared(workflows.get(implementation), implementation, context);
  }

  /** Turns whatever a workflow's code throws into a refusal. */
  private <T> T guarded(Context context, Function<Workflow, T> question) {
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

  private PlannedPhase store(Next.Phase phase, Context context) {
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
