package dev.orrery.engine.deployment;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.Listing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a request comes to: events for one atomic write, and the reply to send after it.
 *
 * @param alongside what else that write changes, which cannot be told from its events
 */
public record Ruling(List<DeploymentEvent> events, List<Listing> alongside, Reply reply) {
  public Ruling(List<DeploymentEvent> events, Reply reply) {
    this(events, List.of(), reply);
  }

  Ruling with(List<Listing> listings) {
    return new Ruling(events, listings, reply);
  }

  static Ruling done(DeploymentEvent... events) {
    return new Ruling(List.of(events), new Reply.Done());
  }

  static Ruling doneWith(DeploymentEvent event, Optional<DeploymentEvent> another) {
    return new Ruling(Stream.concat(Stream.of(event), another.stream()).toList(), new Reply.Done());
  }

  /** The event and its seal. During an execution it waits for the seal at that one's end. */
  static Ruling sealed(String id, Deployment state, DeploymentEvent event) {
    return state.unfinished().isPresent()
        ? done(event)
        : done(event, state.chain().sealOf(id, event, Optional.empty()));
  }

  static Ruling stale() {
    return new Ruling(List.of(), new Reply.Stale());
  }

  static Ruling refuse(Refusal refusal) {
    return new Ruling(
        List.of(), new Reply.Refused(refusal.reason(), String.valueOf(refusal.getMessage())));
  }
}
