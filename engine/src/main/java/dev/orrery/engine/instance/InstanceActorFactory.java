package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.spi.storage.JournalPlugin;
import java.time.InstantSource;
import java.util.function.BiConsumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/**
 * Makes the actors of node instances.
 *
 * @param observer sees each state that an instance recovers or journals, with its stream's name
 */
public record InstanceActorFactory(
    JournalPlugin journal,
    InstantSource clock,
    AttemptRunner runner,
    ConcurrencyLimiter limiter,
    AttemptShutdown shutdown,
    LogBuffer logBuffer,
    DeploymentWatcher watcher,
    BiConsumer<String, Instance> observer) {
  public Behavior<InstanceCommand> create(String id, InstanceParent parent) {
    return Behaviors.setup(
        context -> Behaviors.withTimers(timers -> create(id, parent, context, timers)));
  }

  private InstanceActor create(
      String id,
      InstanceParent parent,
      ActorContext<InstanceCommand> context,
      TimerScheduler<InstanceCommand> timers) {
    ActorRef<InstanceCommand> self = context.getSelf();
    var decider =
        new InstanceDecider(
            id,
            segment ->
                limiter.request(
                    parent.deploymentId(), () -> self.tell(new InstanceCommand.WakeUp(segment))),
            shutdown::hasBegun,
            parent.unstored());
    var effects = new ActorEffects(context, timers, parent, runner, shutdown, logBuffer, watcher);
    return new InstanceActor(id, parent, context, journal, decider, effects, clock, observer);
  }
}
