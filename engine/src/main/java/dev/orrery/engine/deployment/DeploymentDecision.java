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
public record DeploymentDecision(
    List<DeploymentEvent> events, List<Listing> alongside, DeploymentReply reply) {
  public DeploymentDecision(List<DeploymentEvent> events, DeploymentReply reply) {
    this(events, List.of(), reply);
  }

  DeploymentDecision with(List<Listing> listings) {
    return new DeploymentDecision(events, listings, reply);
  }

  static DeploymentDecision done(DeploymentEvent... events) {
    return new DeploymentDecision(List.of(events), new DeploymentReply.Done());
  }

  static DeploymentDecision doneWith(DeploymentEvent event, Optional<DeploymentEvent> another) {
    return new DeploymentDecision(
        Stream.concat(Stream.of(event), another.stream()).toList(), new DeploymentReply.Done());
  }

  /** The event and its seal. During an execution it waits for the seal at that one's end. */
  static DeploymentDecision sealed(String id, Deployment state, DeploymentEvent event) {
    return state.unfinished().isPresent()
        ? done(event)
        : done(event, state.head().sealOf(id, event, Optional.empty()));
  }

  static DeploymentDecision stale() {
    return new DeploymentDecision(List.of(), new DeploymentReply.Stale());
  }

  static DeploymentDecision refuse(Refusal refusal) {
    return new DeploymentDecision(
        List.of(),
        new DeploymentReply.Refused(
            refusal.reason(), refusal.code(), String.valueOf(refusal.getMessage())));
  }
}
