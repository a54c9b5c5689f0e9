package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.store.journal.FormatVersioned;
import dev.orrery.engine.store.journal.JournaledBehavior;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.StoredEvent;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/** A node instance. It journals what its {@link InstanceDecider} decides, and only then acts. */
public final class InstanceActor
    extends JournaledBehavior<InstanceCommand, InstanceEvent, Instance> {
  /** The scheduler refuses very long delays, so those are taken a day at a time. */
  private static final Duration LONGEST_SLEEP = Duration.ofDays(1);

  /** With the write that follows, well within the second that scripts are promised. */
  private static final Duration TIME_TO_COMMIT = Duration.ofMillis(400);

  private final String id;
  private final InstanceParent parent;
  private final InstanceDependencies dependencies;
  private final ActorContext<InstanceCommand> context;
  private final ActorRef<InstanceCommand> self;
  private final TimerScheduler<InstanceCommand> timers;
  private final InstanceDecider decider;
  private final ActorEffects world = new ActorEffects();

  public static Behavior<InstanceCommand> create(
      String id, InstanceParent parent, InstanceDependencies dependencies) {
    return Behaviors.setup(
        context ->
            Behaviors.withTimers(
                timers -> new InstanceActor(id, parent, dependencies, context, timers)));
  }

  private InstanceActor(
      String id,
      InstanceParent parent,
      InstanceDependencies dependencies,
      ActorContext<InstanceCommand> context,
      TimerScheduler<InstanceCommand> timers) {
    super(
        StreamNames.ofInstance(parent.deploymentId(), id),
        dependencies.journal(),
        parent.states().versioned(id));
    this.id = id;
    this.parent = parent;
    this.dependencies = dependencies;
    this.context = context;
    this.self = context.getSelf();
    this.timers = timers;
    this.decider =
        new InstanceDecider(
            id,
            segment ->
                dependencies
                    .limiter()
                    .request(() -> self.tell(new InstanceCommand.WakeUp(segment))),
            dependencies.shutdown()::hasBegun,
            parent.unstored());
  }

  @Override
  public CommandHandler<InstanceCommand, InstanceEvent, Instance> commandHandler() {
    return (before, command) -> {
      InstanceDecision decision = decider.decide(command, before, dependencies.clock().instant());
      parent.unstored().keep(id, before, decision.events());
      return Effect()
          .persist(decision.events())
          .thenRun(
              (Instance after) -> {
                if (!decision.events().isEmpty()) {
                  parent.unstored().stored(id, decision.events());
                  publish(after);
                  parent.journaled(id, decision.events(), before);
                  decision.events().forEach(world::stored);
                }
                decision.runEffects(world);
              });
    };
  }

  private void publish(Instance state) {
    parent.states().publish(id, new FormatVersioned<>(state, lastSequenceNumber(context)));
    dependencies.observer().accept(persistenceId().id(), state);
  }

  @Override
  public EventHandler<Instance, InstanceEvent> eventHandler() {
    return (state, event) -> event.evolve(state);
  }

  @Override
  public SignalHandler<Instance> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(RecoveryCompleted.instance(), this::publish)
        .onSignal(
            PostStop.instance(),
            state -> {
              world.stopCall();
              // The write that failed may have committed, which only the recovery will tell.
              world
                  .running
                  .flatMap(open -> open.call().resolved().ref().otherEndId())
                  .ifPresent(other -> parent.states().unsettle(id, other));
              world.releaseCall();
              world.watches.values().forEach(Runnable::run);
              decider.admission().releaseSlot();
            })
        .build();
  }

  @Override
  protected StoredEvent encode(InstanceEvent event) {
    return InstanceEvent.CODEC.encode(event, List.of());
  }

  @Override
  protected InstanceEvent decode(StoredEvent stored) {
    return InstanceEvent.CODEC.decode(stored.type(), stored.payload());
  }

  private final class ActorEffects implements InstanceEffects {
    private final Map<AttemptId, Runnable> watches = new HashMap<>();
    private final Map<SegmentId, InstanceCommand> alarms = new HashMap<>();
    private Optional<RunningCall> running = Optional.empty();

    @Override
    public void send(String instanceId, InstanceCommand command) {
      parent.send(instanceId, command);
    }

    @Override
    public void report(SegmentId segment, SegmentEnd end) {
      parent.segmentEnded(segment, end);
    }

    @Override
    public void wake(SegmentId segment, Duration delay, InstanceCommand alarm) {
      if (alarm.equals(alarms.put(segment, alarm)) && timers.isTimerActive(segment)) {
        return;
      }
      if (delay.compareTo(LONGEST_SLEEP) > 0) {
        timers.startSingleTimer(segment, new InstanceCommand.WakeUp(segment), LONGEST_SLEEP);
      } else {
        timers.startSingleTimer(segment, alarm, delay);
      }
    }

    @Override
    public void watch(AttemptId attempt, Cursor cursor) {
      watches.computeIfAbsent(
          attempt,
          any ->
              dependencies
                  .watcher()
                  .watch(cursor, () -> self.tell(new InstanceCommand.WaitEnded(attempt))));
    }

    @Override
    public void startCall(
        AttemptId attempt,
        PhaseContext phaseContext,
        ResolvedOperation operation,
        OperationInvocation.AttemptInfo info) {
      Optional.ofNullable(watches.remove(attempt)).ifPresent(Runnable::run);
      OperationInvocation call =
          new OperationInvocation(
              phaseContext,
              operation,
              info,
              parent.states(),
              dependencies.logBuffer(),
              new Owner(attempt));
      Runnable cutOff = () -> self.tell(new InstanceCommand.Interrupt(attempt));
      dependencies.shutdown().enter(cutOff);
      AttemptRunner.Running plugin =
          dependencies
              .runner()
              .start(
                  call,
                  outcome -> self.tell(new InstanceCommand.CallEnded(attempt, call, outcome)));
      running = Optional.of(new RunningCall(attempt, call, plugin, cutOff));
    }

    @Override
    public void stopCall() {
      running.ifPresent(
          open -> {
            open.call().hurry();
            open.plugin().stop();
          });
    }

    @Override
    public void giveUpCall() {
      Outcome none = Outcome.aborted("the plugin did not stop");
      running.ifPresent(
          open -> self.tell(new InstanceCommand.CallEnded(open.attempt(), open.call(), none)));
    }

    void stored(InstanceEvent event) {
      if (event instanceof InstanceEvent.Ending ending
          && running.filter(open -> open.attempt().equals(ending.attempt())).isPresent()) {
        releaseCall();
      }
    }

    void releaseCall() {
      running.ifPresent(
          open -> {
            open.call().release();
            dependencies.shutdown().leave(open.interrupt());
          });
      running = Optional.empty();
    }
  }

  /** A call whose outcome is not durable yet. */
  private record RunningCall(
      AttemptId attempt,
      OperationInvocation call,
      AttemptRunner.Running plugin,
      Runnable interrupt) {}

  private final class Owner implements OperationInvocation.Owner {
    private final AttemptId attempt;

    Owner(AttemptId attempt) {
      this.attempt = attempt;
    }

    @Override
    public void checkpoint(OperationInvocation call, Consumer<Boolean> stored) {
      self.tell(new InstanceCommand.Checkpoint(attempt, call, stored));
    }

    @Override
    public void soon(Runnable task) {
      context
          .getSystem()
          .scheduler()
          .scheduleOnce(TIME_TO_COMMIT, task, context.getExecutionContext());
    }

    @Override
    public void waiting(boolean isWaiting) {
      self.tell(new InstanceCommand.Waiting(attempt, isWaiting));
    }
  }
}
