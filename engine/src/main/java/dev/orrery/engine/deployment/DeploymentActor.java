package dev.orrery.engine.deployment;

import dev.orrery.engine.store.journal.JournaledBehavior;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.store.journal.Versioned;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.PreRestart;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.persistence.typed.JournalPersistFailed;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EffectBuilder;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/**
 * A deployment. It journals what its {@linkplain DeploymentChange requests} decide, and keeps a
 * driver running while someone waits for its execution.
 */
public final class DeploymentActor
    extends JournaledBehavior<DeploymentCommand, DeploymentActor.Listed, Deployment> {
  private static final Duration IDLE_TIME = Duration.ofSeconds(5);

  /** A timer does not follow the clock when that is set, so none runs for longer. */
  private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

  private static final DeploymentCommand ENFORCE_TIME_LIMIT =
      new DeploymentCommand.FromDriver(new DeploymentChange.EnforceTimeLimit());

  /** An event, with the changes to lists that are written in the same transaction. */
  public record Listed(DeploymentEvent event, List<Listing> listings) {}

  /** Makes the actor of one deployment. */
  public interface Factory {
    Behavior<DeploymentCommand> create(String id, Region region);
  }

  /** Hears of a deployment's writes. */
  public interface Listener {
    /** The event is durable. */
    void journaled(DeploymentEvent event, Deployment after);

    /** A write has failed while someone waits for an execution. */
    void writeFailed(Deployment state);
  }

  /** A deployment's parent. */
  public interface Region {
    /** Asks for a {@link DeploymentCommand.Stop}. Later commands wait for the next incarnation. */
    void passivate(ActorRef<DeploymentCommand> self);

    void deliver(DeploymentCommand command);
  }

  private record Driver(Execution.Run run, ActorRef<DriverCommand> ref) {}

  private final String id;
  private final InstantSource clock;
  private final DriverCommand.Factory drivers;
  private final Listener listener;
  private final Region region;
  private final ActorContext<DeploymentCommand> context;
  private final TimerScheduler<DeploymentCommand> timers;
  private final Map<String, DeploymentCommand.Drive> waiting = new LinkedHashMap<>();
  private Optional<Driver> driver = Optional.empty();
  private boolean leaving;
  private boolean draining;

  /** The actor begins its recovery at the given recent state, and need not replay it all. */
  public static Behavior<DeploymentCommand> create(
      String id,
      CompletionStage<Deployment> recent,
      Region region,
      JournalPlugin journal,
      InstantSource clock,
      DriverCommand.Factory drivers,
      Listener listener) {
    return StashUntilLoaded.then(
        recent,
        known ->
            Behaviors.setup(
                context ->
                    Behaviors.withTimers(
                        timers ->
                            new DeploymentActor(
                                id, known, region, journal, clock, drivers, listener, context,
                                timers))));
  }

  private DeploymentActor(
      String id,
      Deployment known,
      Region region,
      JournalPlugin journal,
      InstantSource clock,
      DriverCommand.Factory drivers,
      Listener listener,
      ActorContext<DeploymentCommand> context,
      TimerScheduler<DeploymentCommand> timers) {
    super(StreamNames.ofDeployment(id), journal, new Versioned<>(known, known.head().version()));
    this.id = id;
    this.clock = clock;
    this.drivers = drivers;
    this.listener = listener;
    this.region = region;
    this.context = context;
    this.timers = timers;
  }

  @Override
  public CommandHandler<DeploymentCommand, Listed, Deployment> commandHandler() {
    return newCommandHandlerBuilder()
        .forAnyState()
        .onCommand(
            DeploymentCommand.Decide.class,
            (state, decide) -> decide(decide.change(), state, decide.replyTo()::tell))
        .onCommand(
            DeploymentCommand.FromDriver.class,
            (state, from) -> decide(from.change(), state, this::answerDriver))
        .onCommand(DeploymentCommand.Drive.class, this::drive)
        .onCommand(DeploymentCommand.DriverStopped.class, (state, stopped) -> driverStopped(state))
        .onCommand(DeploymentCommand.Idle.class, () -> leave())
        .onCommand(DeploymentCommand.Stop.class, (state, stop) -> stop(stop.timeout()))
        .build();
  }

  private Effect<Listed, Deployment> decide(
      DeploymentChange request, Deployment before, Consumer<DeploymentReply> replyTo) {
    DeploymentDecision decision = request.decide(id, before, clock.instant());
    List<Listed> listed = new ArrayList<>();
    List<Runnable> notifications = new ArrayList<>();
    Deployment state = before;
    for (DeploymentEvent event : decision.events()) {
      Deployment after = event.evolve(state);
      List<Listing> listings = new ArrayList<>(event.listings(after));
      if (listed.isEmpty()) {
        listings.addAll(decision.alongside());
      }
      listed.add(new Listed(event, listings));
      notifications.add(() -> listener.journaled(event, after));
      state = after;
    }
    EffectBuilder<Listed, Deployment> effect =
        Effect()
            .persist(listed)
            .thenRun(
                (Deployment after) -> {
                  notifications.forEach(Runnable::run);
                  replyTo.accept(decision.reply());
                  driver.ifPresent(child -> child.ref().tell(new DriverCommand.Proceed(after)));
                  catchUp(after);
                });
    // Its stream is gone, so the next actor must begin at the start.
    return decision.events().stream().anyMatch(DeploymentEvent.DeploymentPurged.class::isInstance)
        ? effect.thenStop()
        : effect;
  }

  private void answerDriver(DeploymentReply reply) {
    if (reply instanceof DeploymentReply.Stale) {
      driver.ifPresent(child -> child.ref().tell(new DriverCommand.PlanAgain()));
    }
  }

  private Effect<Listed, Deployment> drive(Deployment state, DeploymentCommand.Drive drive) {
    if (leaving) {
      region.deliver(drive);
    } else {
      waiting.put(drive.caller(), drive);
      catchUp(state);
      if (drive.atOnce() && waiting.containsKey(drive.caller())) {
        drive.replyTo().tell(new DeploymentReply.Driving());
      }
    }
    return Effect().none();
  }

  private Effect<Listed, Deployment> leave() {
    if (driver.isEmpty() && waiting.isEmpty()) {
      leaving = true;
      region.passivate(context.getSelf());
    }
    return Effect().none();
  }

  private Effect<Listed, Deployment> stop(Duration timeout) {
    if (driver.isEmpty() || timeout.isZero()) {
      return Effect().stop();
    }
    draining = true;
    driver.get().ref().tell(new DriverCommand.Drain());
    context.scheduleOnce(timeout, context.getSelf(), new DeploymentCommand.Stop(Duration.ZERO));
    return Effect().none();
  }

  private Effect<Listed, Deployment> driverStopped(Deployment state) {
    if (draining) {
      return Effect().stop();
    }
    boolean crashed = state.unfinished().map(Execution::run).equals(driver.map(Driver::run));
    driver = Optional.empty();
    if (crashed) {
      releaseWaiters();
    }
    catchUp(state);
    return Effect().none();
  }

  /** They ask again after a pause, which starts whatever has stopped. */
  private void releaseWaiters() {
    waiting.values().forEach(drive -> drive.replyTo().tell(new DeploymentReply.Stale()));
    waiting.clear();
  }

  @Override
  public SignalHandler<Deployment> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(JournalPersistFailed.class, (state, failed) -> writeFailed(state))
        .onSignal(PostStop.instance(), state -> releaseWaiters())
        .onSignal(PreRestart.instance(), state -> releaseWaiters())
        .build();
  }

  private void writeFailed(Deployment state) {
    if (!waiting.isEmpty()) {
      listener.writeFailed(state);
    }
  }

  /** Answers those whose execution has ended. For the others it drives theirs, or one before it. */
  private void catchUp(Deployment state) {
    Optional<Execution> unfinished = state.unfinished();
    for (DeploymentCommand.Drive drive : List.copyOf(waiting.values())) {
      if (!state.isOpen(drive.executionId())) {
        waiting.remove(drive.caller());
        drive.replyTo().tell(new DeploymentReply.Done());
      }
    }
    if (driver.isEmpty() && !waiting.isEmpty() && unfinished.isEmpty()) {
      context.getSelf().tell(new DeploymentCommand.FromDriver(new DeploymentChange.StartNext()));
    } else if (!waiting.isEmpty()
        && unfinished.filter(open -> open.isOverdue(clock.instant())).isPresent()) {
      // Before any new driver, so that no operation starts after the limit.
      context.getSelf().tell(ENFORCE_TIME_LIMIT);
    } else if (driver.isEmpty() && !waiting.isEmpty()) {
      ActorRef<DriverCommand> child =
          context.spawnAnonymous(drivers.create(state, context.getSelf()));
      context.watchWith(child, new DeploymentCommand.DriverStopped());
      driver = Optional.of(new Driver(unfinished.orElseThrow().run(), child));
    }
    if (driver.isEmpty()) {
      timers.startSingleTimer(
          DeploymentCommand.Idle.class, new DeploymentCommand.Idle(), IDLE_TIME);
    } else {
      timers.cancelAll();
      unfinished.flatMap(Execution::deadline).ifPresent(this::wakeAt);
    }
  }

  private void wakeAt(Instant deadline) {
    Duration left = Duration.between(clock.instant(), deadline);
    timers.startSingleTimer(
        ENFORCE_TIME_LIMIT,
        left.isNegative() ? Duration.ZERO : Collections.min(List.of(left, LONGEST_SLEEP)));
  }

  @Override
  public EventHandler<Deployment, Listed> eventHandler() {
    return (state, listed) -> listed.event().evolve(state);
  }

  @Override
  protected StoredEvent encode(Listed listed) {
    return DeploymentEvent.CODEC.encode(listed.event(), listed.listings());
  }

  @Override
  protected Listed decode(StoredEvent stored) {
    return new Listed(DeploymentEvent.CODEC.decode(stored.type(), stored.payload()), List.of());
  }
}
