package dev.orrery.api;

import java.util.Optional;

/**
 * A deployment that asks the engine for something. The journal names it as {@code DEPLOYMENT/PART},
 * where it would name a person.
 *
 * @param part the node instance that asks, or else what of the deployment does
 */
public record Caller(String deploymentId, String part) {
  /** The caller that a journaled name stands for, unless that is a person's. */
  public static Optional<Caller> named(String requestedBy) {
    int slash = requestedBy.indexOf('/');
    return slash < 0
        ? Optional.empty()
        : Optional.of(
            new Caller(requestedBy.substring(0, slash), requestedBy.substring(slash + 1)));
  }

  public String name() {
    return deploymentId + "/" + part;
  }
}
