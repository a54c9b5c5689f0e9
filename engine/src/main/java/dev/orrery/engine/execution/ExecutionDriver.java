package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionResult;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.InstanceDependencies;
import dev.orrery.engine.instance.InstanceParent;
import dev.orrery.engine.instance.SegmentJob;
import dev.orrery.engine.instance.UnstoredOutcomes;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.instance.state.RunMode;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives one execution, as its deployment's child and its instances' parent. It journals nothing:
 * after a crash a new driver asks for the phase's segments again, and the instances that have done
 * theirs say so at once.
 */
public final class ExecutionDriver extends AbstractBehavior<DriverCommand> {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionDriver.class);
  private static final Duration REST = Duration.ofSeconds(1);

  /**
   * What all drivers of an engine work with.
   *
   * @param blocking runs what reads or writes the storage
   * @param planning runs workflows' code, which may take any time
   * @param resendInterval how long a request goes unanswered before it is sent again
   * @param longestResendInterval what that grows to while no segment ends
   * @param failureGrace how long other branches may start operations after one has failed
   */
  public record Dependencies(
      InstanceDependencies dependencies,
      StateLoader stateLoader,
      ContentStore contents,
      FunctionEnvironment functions,
      PhasePlanner planner,
      HeapBudget heap,
      ActivityWatchers watchers,
      ChildExecutions children,
      Function<OperationInvocation, Neighbourhood> neighbours,
      Executor blocking,
      Executor planning,
      Duration resendInterval,
      Duration longestResendInterval,
      Duration failureGrace) {}

  private record Loaded(InstanceStates states) implements DriverCommand {}

  private record Phase(int index, Schedule schedule, PhaseContext phaseContext, ReadySegments ready)
      implements DriverCommand {}

  private record Planned(WorkflowCall workflowCall, DeploymentChange request)
      implements DriverCommand {}

  private record Failed(Throwable cause) implements DriverCommand {}

  private enum Timer implements DriverCommand {
    RESEND,
    RESTED,
    GRACE_OVER
  }

  private final Dependencies dependencies;
  private final ActorRef<DeploymentCommand> deployment;
  private final TimerScheduler<DriverCommand> timers;
  private final InstanceStates states;
  private final HeapBudget.Reservation memory;
  private final InstanceActors instanceActors;
  private final Execution.Run run;
  private Deployment state;
  private int phasesEntered;
  private Optional<Phase> phase = Optional.empty();
  private WorkflowCall workflowCall = new WorkflowCall();
  private Optional<ExecutionResult> conclusion = Optional.empty();
  private boolean consulting;
  private boolean graceOver;
  private boolean draining;
  private Duration pause;

  /** The driver of the deployment's unfinished execution. */
  public static Behavior<DriverCommand> create(
      Dependencies dependencies, Deployment state, ActorRef<DeploymentCommand> deployment) {
    String deploymentId = state.id();
    return Behaviors.setup(
        context -> {
          HeapBudget.Reservation memory = dependencies.heap().newReservation();
          offload(
              context,
              dependencies.blocking(),
              () -> {
                Execution execution = state.latest().orElseThrow();
                // A child's parent waits for it, and a cancel must get through.
                if (execution.spec().causedBy().isEmpty() && execution.cancellation().isEmpty()) {
                  memory.takeIfFree(dependencies.contents().layout(state.topology()).topology());
                }
                dependencies.children().resume(execution.spec());
                return new Loaded(dependencies.stateLoader().of(deploymentId).states());
              });
          return loading(dependencies, state, deployment, memory);
        });
  }

  private static Behavior<DriverCommand> loading(
      Dependencies dependencies,
      Deployment state,
      ActorRef<DeploymentCommand> deployment,
      HeapBudget.Reservation memory) {
    return Behaviors.receive(DriverCommand.class)
        .onMessage(
            DriverCommand.Proceed.class,
            next -> loading(dependencies, next.state(), deployment, memory))
        .onMessage(Failed.class, broken -> pause(dependencies, state, broken.cause()))
        .onMessage(DriverCommand.Drain.class, drain -> Behaviors.stopped())
        .onMessage(
            Loaded.class,
            loaded ->
                Behaviors.setup(
                    context ->
                        Behaviors.withTimers(
                            timers ->
                                new ExecutionDriver(
                                    context,
                                    timers,
                                    dependencies,
                                    deployment,
                                    state,
                                    loaded.states(),
                                    memory))))
        .onSignal(
            PostStop.class,
            stop -> {
              memory.release();
              return Behaviors.same();
            })
        .build();
  }

  private ExecutionDriver(
      ActorContext<DriverCommand> context,
      TimerScheduler<DriverCommand> timers,
      Dependencies dependencies,
      ActorRef<DeploymentCommand> deployment,
      Deployment state,
      InstanceStates states,
      HeapBudget.Reservation memory) {
    super(context);
    this.memory = memory;
    this.timers = timers;
    this.dependencies = dependencies;
    this.deployment = deployment;
    this.state = state;
    this.states = states;
    this.run = execution().run();
    InstanceParent parent =
        new DriverLink(
            state.id(),
            execution().id(),
            states,
            new UnstoredOutcomes(),
            context.getSelf(),
            dependencies.watchers());
    this.instanceActors = new InstanceActors(context, parent, dependencies.dependencies());
    pause = dependencies.resendInterval();
    timers.startSingleTimer(Timer.RESEND, pause);
    execution().cancellation().ifPresent(this::cancelChildren);
    if (execution().phases().isEmpty()) {
      askWorkflow();
    } else {
      enterLatestPhase();
    }
  }

  @Override
  public Receive<DriverCommand> createReceive() {
    return newReceiveBuilder()
        .onMessage(
            DriverLink.Forward.class,
            doing(each -> instanceActors.send(each.instanceId(), each.command())))
        .onMessage(DriverLink.Ended.class, doing(this::ended))
        .onMessage(DriverCommand.Proceed.class, next -> proceed(next.state()))
        .onMessage(DriverCommand.PlanAgain.class, doing(again -> askWorkflow()))
        .onMessage(DriverCommand.Drain.class, doing(drain -> drain()))
        .onMessage(Phase.class, doing(this::begin))
        .onMessage(Planned.class, doing(this::planned))
        .onMessage(InstanceActors.Stopped.class, doing(this::stopped))
        .onMessage(Timer.class, doing(this::resend))
        .onMessage(Failed.class, broken -> pause(dependencies, state, broken.cause()))
        .onSignal(PostStop.class, doing(stop -> letGo()))
        .build();
  }

  private <T> org.apache.pekko.japi.function.Function<T, Behavior<DriverCommand>> doing(
      Consumer<T> action) {
    return message -> {
      action.accept(message);
      return draining && phase.isEmpty() ? Behaviors.stopped() : this;
    };
  }

  private Behavior<DriverCommand> proceed(Deployment next) {
    if (next.unfinished().filter(open -> open.run().equals(run)).isEmpty()) {
      dependencies.stateLoader().ended(next, states);
      return Behaviors.stopped();
    }
    Optional<Cancellation> before = execution().cancellation();
    state = next;
    if (execution().phases().size() > phasesEntered) {
      enterLatestPhase();
    } else if (!execution().cancellation().equals(before)) {
      cancelled(execution().cancellation().orElseThrow());
    }
    return this;
  }

  /**
   * At once, while this execution's own operations may still be ending. Its end waits for theirs.
   */
  private void cancelChildren(Cancellation how) {
    var unused = dependencies.children().cancel(execution().spec(), how);
  }

  private void cancelled(Cancellation how) {
    stir();
    runAll();
    cancelChildren(how);
    workflowCall.interrupt();
    if (consulting && how != Cancellation.CANCEL) {
      askWorkflow();
    }
  }

  /** The next driver finds the segments as a crash between two operations would leave them. */
  private void drain() {
    draining = true;
    stir();
    runAll();
  }

  private void letGo() {
    memory.release();
    workflowCall.interrupt();
    dependencies.planner().release(execution().spec());
  }

  private void enterLatestPhase() {
    phasesEntered = execution().phases().size();
    int index = phasesEntered - 1;
    ExecutionSpec spec = execution().spec();
    Digest scheduleDigest = execution().phases().get(index).schedule();
    Value memo = execution().latestMemo();
    Revision revision = state.revision().orElseThrow();
    String deploymentId = state.id();
    ContentStore contents = dependencies.contents();
    offload(
        getContext(),
        dependencies.blocking(),
        () -> {
          memory.take(contents.layout(revision.topology()).topology());
          Schedule schedule = contents.schedule(scheduleDigest);
          PhaseContext phaseContext =
              new PhaseContextFactory(
                      dependencies.functions(), dependencies.neighbours(), deploymentId, spec)
                  .of(schedule, revision, memo);
          return new Phase(index, schedule, phaseContext, new ReadySegments(schedule));
        });
  }

  private void begin(Phase loaded) {
    phase = Optional.of(loaded);
    stir();
    runAll();
    leaveIfOver(loaded);
  }

  private void ended(DriverLink.Ended ended) {
    stir();
    SegmentId segment = ended.segment();
    Optional<Phase> current =
        phase.filter(
            open ->
                open.index() == segment.phase()
                    && open.ready().running().contains(segment.index()));
    if (current.isEmpty()) {
      return;
    }
    if (ended.end() == SegmentEnd.FAILED
        && !current.get().ready().expectsFailureOf(segment.index())
        && !timers.isTimerActive(Timer.GRACE_OVER)) {
      timers.startSingleTimer(Timer.GRACE_OVER, dependencies.failureGrace());
    }
    run(current.get(), current.get().ready().end(segment.index(), ended.end()));
    leaveIfOver(current.get());
  }

  private void leaveIfOver(Phase current) {
    if (current.ready().running().isEmpty()) {
      phase = Optional.empty();
      graceOver = false;
      timers.cancel(Timer.GRACE_OVER);
      if (!draining) {
        askWorkflow();
      }
    }
  }

  private void askWorkflow() {
    Deployment now = state;
    WorkflowCall asked = new WorkflowCall();
    workflowCall = asked;
    consulting = true;
    // The workflow has had its last word, so only a cancel can change the end.
    Optional<ExecutionResult> known =
        conclusion.filter(any -> execution().cancellation().isEmpty());
    PhasePlanner planner = dependencies.planner();
    expect(
        getContext(),
        childrenDone()
            .thenApplyAsync(
                errandFailure ->
                    new Planned(
                        asked,
                        known
                            .map(end -> planner.end(now, dependencies.stateLoader(), end))
                            .orElseGet(
                                () ->
                                    planner.next(
                                        now,
                                        states,
                                        dependencies.stateLoader(),
                                        asked,
                                        errandFailure))),
                dependencies.planning()));
  }

  /**
   * Completes when other deployments have done their part of the phase, and says why one failed.
   */
  private CompletionStage<Optional<String>> childrenDone() {
    Execution execution = execution();
    if (execution.cancellation().isPresent()) {
      return dependencies
          .children()
          .cancel(execution.spec(), execution.cancellation().get())
          .thenApply(ended -> Optional.empty());
    }
    List<PlannedPhase> phases = execution.phases();
    return phases.isEmpty() || phases.get(phases.size() - 1).errands().isEmpty()
        ? CompletableFuture.completedStage(Optional.empty())
        : dependencies.children().runErrands(state.id(), execution);
  }

  private void planned(Planned answer) {
    if (answer.workflowCall().equals(workflowCall)) {
      consulting = false;
      if (answer.request() instanceof DeploymentChange.End end) {
        conclusion = Optional.of(end.result());
      }
      deployment.tell(new DeploymentCommand.FromDriver(answer.request()));
    }
  }

  private void stopped(InstanceActors.Stopped stopped) {
    instanceActors.stopIdle(stopped.instanceId());
    dependencies.watchers().unwritable(state, dependencies.dependencies().clock().instant());
    if (!timers.isTimerActive(Timer.RESTED)) {
      timers.startSingleTimer(Timer.RESTED, REST);
    }
  }

  private void resend(Timer timer) {
    graceOver |= timer == Timer.GRACE_OVER;
    instanceActors.wakeAll();
    runAll();
    if (timer == Timer.RESEND) {
      pause = Collections.min(List.of(pause.multipliedBy(2), dependencies.longestResendInterval()));
      timers.startSingleTimer(Timer.RESEND, pause);
    }
  }

  /** Something has happened, so messages are on their way that could be lost. */
  private void stir() {
    if (!pause.equals(dependencies.resendInterval())) {
      pause = dependencies.resendInterval();
      timers.startSingleTimer(Timer.RESEND, pause);
    }
  }

  private void runAll() {
    phase.ifPresent(current -> run(current, current.ready().running()));
  }

  private void run(Phase current, Collection<Integer> indexes) {
    for (int index : indexes) {
      Segment segment = current.schedule().segments().get(index);
      String ownerId = segment.instanceId().orElseThrow();
      SegmentId id = new SegmentId(run.execution(), current.index(), index);
      SegmentJob job =
          SegmentJob.whole(id, ownerId, segment.steps(), current.phaseContext(), pace());
      instanceActors.send(ownerId, new InstanceCommand.Run(job));
    }
  }

  private RunMode pace() {
    RunMode asked = execution().runMode();
    if (asked != RunMode.GO) {
      return asked;
    }
    // After a failure nothing more starts, but what has begun may be healthy, and is left to end.
    return draining ? RunMode.DRAIN : graceOver ? RunMode.WIND_DOWN : RunMode.GO;
  }

  private Execution execution() {
    return state.latest().orElseThrow();
  }

  private static void offload(
      ActorContext<DriverCommand> context, Executor threads, Supplier<DriverCommand> work) {
    expect(context, CompletableFuture.supplyAsync(work, threads));
  }

  private static void expect(
      ActorContext<DriverCommand> context, CompletionStage<DriverCommand> answer) {
    context.pipeToSelf(answer, (result, failure) -> failure == null ? result : new Failed(failure));
  }

  private static Behavior<DriverCommand> pause(
      Dependencies dependencies, Deployment state, Throwable cause) {
    // A future's wrapper would put a class name before a refusal's own words.
    String reason =
        String.valueOf(
            (cause.getCause() instanceof Refusal refusal ? refusal : cause).getMessage());
    LOG.warn("An execution is paused, and will be tried again: {}", reason);
    LOG.debug("The cause of the pause", cause);
    dependencies.watchers().paused(state, dependencies.dependencies().clock().instant(), reason);
    return Behaviors.stopped();
  }
}
