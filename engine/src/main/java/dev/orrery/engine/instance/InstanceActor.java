package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.store.journal.JournaledBehavior;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.store.journal.Versioned;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.StoredEvent;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/** A node instance. It journals what its {@link InstanceDecider} decides, and only then acts. */
final class InstanceActor extends JournaledBehavior<InstanceCommand, InstanceEvent, Instance> {
  private final String id;
  private final InstanceParent parent;
  private final ActorContext<InstanceCommand> context;
  private final InstanceDecider decider;
  private final ActorEffects effects;
  private final InstantSource clock;
  private final BiConsumer<String, Instance> observer;

  InstanceActor(
      String id,
      InstanceParent parent,
      ActorContext<InstanceCommand> context,
      JournalPlugin journal,
      InstanceDecider decider,
      ActorEffects effects,
      InstantSource clock,
      BiConsumer<String, Instance> observer) {
    super(
        StreamNames.ofInstance(parent.deploymentId(), id), journal, parent.states().versioned(id));
    this.id = id;
    this.parent = parent;
    this.context = context;
    this.decider = decider;
    this.effects = effects;
    this.clock = clock;
    this.observer = observer;
  }

  @Override
  public CommandHandler<InstanceCommand, InstanceEvent, Instance> commandHandler() {
    return (before, command) -> {
      InstanceDecision decision = decider.decide(command, before, clock.instant());
      parent.unstored().keep(id, before, decision.events());
      return Effect()
          .persist(decision.events())
          .thenRun(
              (Instance after) -> {
                if (!decision.events().isEmpty()) {
                  parent.unstored().stored(id, decision.events());
                  publish(after);
                  parent.journaled(id, decision.events(), before);
                  decision.events().forEach(effects::stored);
                }
                decision.runEffects(effects);
              });
    };
  }

  private void publish(Instance state) {
    parent.states().publish(id, new Versioned<>(state, lastSequenceNumber(context)));
    observer.accept(persistenceId().id(), state);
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
              effects.close(id);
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
}
