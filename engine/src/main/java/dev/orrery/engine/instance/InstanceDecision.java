package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What follows from one command: events for one atomic write, and effects for after it. */
public final class InstanceDecision {
  private final Instant now;
  private final List<InstanceEvent> events = new ArrayList<>();
  private final List<Consumer<InstanceEffects>> effects = new ArrayList<>();
  private Instance state;

  InstanceDecision(Instance state, Instant now) {
    this.state = state;
    this.now = now;
  }

  Instant now() {
    return now;
  }

  /** The state after the events so far. */
  Instance state() {
    return state;
  }

  void journal(InstanceEvent event) {
    events.add(event);
    state = event.evolve(state);
  }

  void then(Consumer<InstanceEffects> effect) {
    effects.add(effect);
  }

  void send(String instanceId, InstanceCommand command) {
    then(effects -> effects.send(instanceId, command));
  }

  void wake(SegmentId segment, Instant at, InstanceCommand alarm) {
    then(effects -> effects.wake(segment, Duration.between(now, at), alarm));
  }

  List<InstanceEvent> events() {
    return events;
  }

  void runEffects(InstanceEffects world) {
    effects.forEach(effect -> effect.accept(world));
  }
}
