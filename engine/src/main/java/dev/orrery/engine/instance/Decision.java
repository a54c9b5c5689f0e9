package dev.orrery.engine.instance;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What follows from one command: events for one atomic write, and effects for after it. */
public final class Decision {
  private final Instant now;
  private final List<InstanceEvent> events = new ArrayList<>();
  private final List<Consumer<Effects>> effects = new ArrayList<>();
  private Instance state;

  Decision(Instance state, Instant now) {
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

  void then(Consumer<Effects> effect) {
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

  void runEffects(Effects world) {
    effects.forEach(effect -> effect.accept(world));
  }
}
