package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.activity.Watchers;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.deployment.Conclusion;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.Job;
import dev.orrery.engine.instance.Pace;
import dev.orrery.engine.instance.Parent;
import dev.orrery.engine.instance.SegmentEnd;
import dev.orrery.engine.instance.SegmentId;
import dev.orrery.engine.instance.UnstoredOutcomes;
import dev.orrery.engine.instance.View;
import dev.orrery.engine.instance.Workshop;
import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.Stage;
import dev.orrery.engine.replay.Replays;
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
  public record Depot(
      Workshop workshop,
      Replays replays,
      Archive archive,
      World world,
      Planner planner,
      HeapBudget heap,
      Watchers watchers,
      Children children,
      Function<Call, Neighbourhood> neighbours,
      Executor blocking,
      Executor planning,
      Duration resendInterval,
      Duration longestResendInterval,
      Duration failureGrace) {}

  private record Loaded(View view) implements DriverCommand {}

  private record Phase(int index, Schedule schedule, Stage stage, Frontier frontier)
      implements DriverCommand {}

  private record Planned(Consultation consultation, Request request) implements DriverCommand {}

  private record Broken(Throwable cause) implements DriverCommand {}

  private enum Timer implements DriverCommand {
    RESEND,
    RESTED,
    GRACE_OVER
  }

  private final Depot depot;
  private final ActorRef<DeploymentCommand> deployment;
  private final TimerScheduler<DriverCommand> timers;
  private final View view;
  private final HeapBudget.Reservation memory;
  private final Crew crew;
  private final Execution.Run run;
  private Deployment state;
  private int phasesEntered;
  private Optional<Phase> phase = Optional.empty();
  private Consultation consultation = new Consultation();
  private Optional<Conclusion> conclusion = Optional.empty();
  private boolean consulting;
  private boolean graceOver;
  private boolean draining;
  private Duration pause;

  /** The driver of the deployment's unfinished execution. */
  public static Behavior<DriverCommand> create(
      Depot depot, Deployment state, ActorRef<DeploymentCommand> deployment) {
    String deploymentId = state.id();
    return Behaviors.setup(
        context -> {
          HeapBudget.Reservation memory = depot.heap().newReservation();
          offload(
              context,
              depot.blocking(),
              () -> {
                Execution execution = state.latest().orElseThrow();
                // A child's parent waits for it, and a cancel must get through.
                if (execution.order().causedBy().isEmpty() && execution.cancellation().isEmpty()) {
                  memory.takeIfFree(depot.archive().layout(state.topology()).topology());
                }
                depot.children().carryOn(execution.order());
                return new Loaded(depot.replays().of(deploymentId).view());
              });
          return loading(depot, state, deployment, memory);
        });
  }

  private static Behavior<DriverCommand> loading(
      Depot depot,
      Deployment state,
      ActorRef<DeploymentCommand> deployment,
      HeapBudget.Reservation memory) {
    return Behaviors.receive(DriverCommand.class)
        .onMessage(
            DriverCommand.Proceed.class, next -> loading(depot, next.state(), deployment, memory))
        .onMessage(Broken.class, broken -> pause(depot, state, broken.cause()))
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
                                    depot,
                                    deployment,
                                    state,
                                    loaded.view(),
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
      Depot depot,
      ActorRef<DeploymentCommand> deployment,
      Deployment state,
      View view,
      HeapBudget.Reservation memory) {
    super(context);
    this.memory = memory;
    this.timers = timers;
    this.depot = depot;
    this.deployment = deployment;
    this.state = state;
    this.view = view;
    this.run = execution().run();
    Parent parent =
        new Family(
            state.id(),
            execution().id(),
            view,
            new UnstoredOutcomes(),
            context.getSelf(),
            depot.watchers());
    this.crew = new Crew(context, parent, depot.workshop());
    pause = depot.resendInterval();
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
            Family.Forward.class, doing(each -> crew.send(each.instanceId(), each.command())))
        .onMessage(Family.Ended.class, doing(this::ended))
        .onMessage(DriverCommand.Proceed.class, next -> proceed(next.state()))
        .onMessage(DriverCommand.PlanAgain.class, doing(again -> askWorkflow()))
        .onMessage(DriverCommand.Drain.class, doing(drain -> drain()))
        .onMessage(Phase.class, doing(this::begin))
        .onMessage(Planned.class, doing(this::planned))
        .onMessage(Crew.Stopped.class, doing(this::stopped))
        .onMessage(Timer.class, doing(this::resend))
        .onMessage(Broken.class, broken -> pause(depot, state, broken.cause()))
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
      depot.replays().ended(next, view);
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
    var unused = depot.children().cancel(execution().order(), how);
  }

  private void cancelled(Cancellation how) {
    stir();
    runAll();
    cancelChildren(how);
    consultation.interrupt();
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
    consultation.interrupt();
    depot.planner().release(execution().order());
  }

  private void enterLatestPhase() {
    phasesEntered = execution().phases().size();
    int index = phasesEntered - 1;
    Order order = execution().order();
    Digest scheduleDigest = execution().phases().get(index).schedule();
    Value memo = execution().latestMemo();
    Revision revision = state.revision().orElseThrow();
    String deploymentId = state.id();
    Archive archive = depot.archive();
    offload(
        getContext(),
        depot.blocking(),
        () -> {
          memory.take(archive.layout(revision.topology()).topology());
          Schedule schedule = archive.schedule(scheduleDigest);
          Stage stage =
              new Stages(depot.world(), depot.neighbours(), deploymentId, order)
                  .of(schedule, revision, memo);
          return new Phase(index, schedule, stage, new Frontier(schedule));
        });
  }

  private void begin(Phase loaded) {
    phase = Optional.of(loaded);
    stir();
    runAll();
    leaveIfOver(loaded);
  }

  private void ended(Family.Ended ended) {
    stir();
    SegmentId segment = ended.segment();
    Optional<Phase> current =
        phase.filter(
            open ->
                open.index() == segment.phase()
                    && open.frontier().running().contains(segment.index()));
    if (current.isEmpty()) {
      return;
    }
    if (ended.end() == SegmentEnd.FAILED
        && !current.get().frontier().expectsFailureOf(segment.index())
        && !timers.isTimerActive(Timer.GRACE_OVER)) {
      timers.startSingleTimer(Timer.GRACE_OVER, depot.failureGrace());
    }
    run(current.get(), current.get().frontier().end(segment.index(), ended.end()));
    leaveIfOver(current.get());
  }

  private void leaveIfOver(Phase current) {
    if (current.frontier().running().isEmpty()) {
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
    Consultation asked = new Consultation();
    consultation = asked;
    consulting = true;
    // The workflow has had its last word, so only a cancel can change the end.
    Optional<Conclusion> known = conclusion.filter(any -> execution().cancellation().isEmpty());
    Planner planner = depot.planner();
    expect(
        getContext(),
        childrenDone()
            .thenApplyAsync(
                errandFailure ->
                    new Planned(
                        asked,
                        known
                            .map(end -> planner.end(now, depot.replays(), end))
                            .orElseGet(
                                () ->
                                    planner.next(
                                        now, view, depot.replays(), asked, errandFailure))),
                depot.planning()));
  }

  /**
   * Completes when other deployments have done their part of the phase, and says why one failed.
   */
  private CompletionStage<Optional<String>> childrenDone() {
    Execution execution = execution();
    if (execution.cancellation().isPresent()) {
      return depot
          .children()
          .cancel(execution.order(), execution.cancellation().get())
          .thenApply(ended -> Optional.empty());
    }
    List<PlannedPhase> phases = execution.phases();
    return phases.isEmpty() || phases.get(phases.size() - 1).errands().isEmpty()
        ? CompletableFuture.completedStage(Optional.empty())
        : depot.children().runErrands(state.id(), execution);
  }

  private void planned(Planned answer) {
    if (answer.consultation().equals(consultation)) {
      consulting = false;
      if (answer.request() instanceof Request.End end) {
        conclusion = Optional.of(end.conclusion());
      }
      deployment.tell(new DeploymentCommand.FromDriver(answer.request()));
    }
  }

  private void stopped(Crew.Stopped stopped) {
    crew.rest(stopped.instanceId());
    depot.watchers().unwritable(state, depot.workshop().clock().instant());
    if (!timers.isTimerActive(Timer.RESTED)) {
      timers.startSingleTimer(Timer.RESTED, REST);
    }
  }

  private void resend(Timer timer) {
    graceOver |= timer == Timer.GRACE_OVER;
    crew.wakeAll();
    runAll();
    if (timer == Timer.RESEND) {
      pause = Collections.min(List.of(pause.multipliedBy(2), depot.longestResendInterval()));
      timers.startSingleTimer(Timer.RESEND, pause);
    }
  }

  /** Something has happened, so messages are on their way that could be lost. */
  private void stir() {
    if (!pause.equals(depot.resendInterval())) {
      pause = depot.resendInterval();
      timers.startSingleTimer(Timer.RESEND, pause);
    }
  }

  private void runAll() {
    phase.ifPresent(current -> run(current, current.frontier().running()));
  }

  private void run(Phase current, Collection<Integer> indexes) {
    for (int index : indexes) {
      Segment segment = current.schedule().segments().get(index);
      String ownerId = segment.instanceId().orElseThrow();
      SegmentId id = new SegmentId(run.execution(), current.index(), index);
      Job job = Job.whole(id, ownerId, segment.steps(), current.stage(), pace());
      crew.send(ownerId, new InstanceCommand.Run(job));
    }
  }

  private Pace pace() {
    Pace asked = execution().pace();
    if (asked != Pace.GO) {
      return asked;
    }
    // After a failure nothing more starts, but what has begun may be healthy, and is left to end.
    return draining ? Pace.DRAIN : graceOver ? Pace.WIND_DOWN : Pace.GO;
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
    context.pipeToSelf(answer, (result, failure) -> failure == null ? result : new Broken(failure));
  }

  private static Behavior<DriverCommand> pause(Depot depot, Deployment state, Throwable cause) {
    // A future's wrapper would put a class name before a refusal's own words.
    String reason =
        String.valueOf(
            (cause.getCause() instanceof Refusal refusal ? refusal : cause).getMessage());
    LOG.warn("An execution is paused, and will be tried again: {}", reason);
    LOG.debug("The cause of the pause", cause);
    depot.watchers().paused(state, depot.workshop().clock().instant(), reason);
    return Behaviors.stopped();
  }
}
