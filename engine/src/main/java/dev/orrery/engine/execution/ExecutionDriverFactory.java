package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.InstanceActorFactory;
import dev.orrery.engine.instance.UnstoredOutcomes;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.workflow.Schedule;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/**
 * Makes drivers. Each loads its instances' states off the actor's thread, before it runs anything.
 *
 * @param blocking runs what reads or writes the storage
 * @param planning runs workflows' code, which may take any time
 */
public record ExecutionDriverFactory(
    InstanceActorFactory instances,
    PhasePlanner planner,
    PhaseContextFactory contexts,
    ChildExecutions children,
    StateLoader stateLoader,
    ContentStore contents,
    HeapBudget heap,
    ActivityWatchers watchers,
    Executor blocking,
    Executor planning,
    SegmentDispatcher.Delays delays)
    implements DriverCommand.Factory {
  private record Loaded(InstanceStates states) implements DriverCommand {}

  @Override
  public Behavior<DriverCommand> create(Deployment state, ActorRef<DeploymentCommand> deployment) {
    watchers.driving(state.id(), state.latest().orElseThrow().spec());
    return Behaviors.setup(
        context -> {
          HeapBudget.Reservation memory = heap.newReservation();
          ExecutionDriver.expect(
              context, CompletableFuture.supplyAsync(() -> load(state, memory), blocking));
          return loading(state, deployment, memory);
        });
  }

  private Loaded load(Deployment state, HeapBudget.Reservation memory) {
    Execution execution = state.latest().orElseThrow();
    planner.requireCode(state);
    // A child's parent waits for it, and a cancel must get through.
    if (execution.spec().causedBy().isEmpty() && execution.cancellation().isEmpty()) {
      memory.takeIfFree(contents.layout(state.topology()).topology());
    }
    children.resume(execution.spec());
    InstanceStates states = stateLoader.of(state.id()).states();
    stateLoader.recallProgress(execution, state, states);
    return new Loaded(states);
  }

  private Behavior<DriverCommand> loading(
      Deployment state, ActorRef<DeploymentCommand> deployment, HeapBudget.Reservation memory) {
    return Behaviors.receive(DriverCommand.class)
        .onMessage(DriverCommand.Proceed.class, next -> loading(next.state(), deployment, memory))
        .onMessage(ExecutionDriver.Failed.class, failed -> failed.pause(state, watchers))
        .onMessage(DriverCommand.Drain.class, drain -> Behaviors.stopped())
        .onMessage(
            Loaded.class,
            loaded ->
                Behaviors.withTimers(
                    timers -> driving(state, loaded.states(), deployment, memory, timers)))
        .onSignal(
            PostStop.class,
            stop -> {
              memory.release();
              return Behaviors.same();
            })
        .build();
  }

  private Behavior<DriverCommand> driving(
      Deployment state,
      InstanceStates states,
      ActorRef<DeploymentCommand> deployment,
      HeapBudget.Reservation memory,
      TimerScheduler<DriverCommand> timers) {
    Execution execution = state.latest().orElseThrow();
    return Behaviors.setup(
        context -> {
          var unstored = new UnstoredOutcomes();
          var link =
              new DriverLink(
                  state.id(), execution.id(), states, unstored, context.getSelf(), watchers);
          var actors = new InstanceActors(context, link, instances);
          return new ExecutionDriver(
              context,
              state,
              new SegmentDispatcher(actors, timers, delays, execution),
              new NextPhaseRequester(deployment, states, planner, children, planning),
              now -> CompletableFuture.supplyAsync(() -> loadPhase(now, states, memory), blocking),
              ended -> stateLoader.ended(ended, states),
              memory,
              watchers);
        });
  }

  private SegmentDispatcher.Phase loadPhase(
      Deployment state, InstanceStates states, HeapBudget.Reservation memory) {
    memory.take(contents.layout(state.topology()).topology());
    List<PlannedPhase> phases = state.latest().orElseThrow().phases();
    int index = phases.size() - 1;
    Schedule schedule = contents.schedule(phases.get(index).schedule());
    stateLoader.recallArchived(state, states);
    return new SegmentDispatcher.Phase(
        index, schedule, contexts.of(state, schedule), new ReadySegments(schedule));
  }
}
