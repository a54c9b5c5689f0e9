package dev.orrery.engine.deployment;

import dev.orrery.api.Refusal;
import java.util.List;

/** What a request comes to: events for one atomic write, and the reply to send after it. */
public record Ruling(List<DeploymentEvent> events, Reply reply) {
  static Ruling done(DeploymentEvent... events) {
    return new Ruling(List.of(events), new Reply.Done());
  }

  static Ruling stale() {
    return new Ruling(List.of(), new Reply.Stale());
  }

  static Ruling refuse(Refusal refusal) {
    return new Ruling(
        List.of(), new Reply.Refused(refusal.reason(), String.valueOf(refusal.getMessage())));
  }
}
