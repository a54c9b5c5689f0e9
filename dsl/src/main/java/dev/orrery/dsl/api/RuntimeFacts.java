package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What run-time functions ask of the engine. A method that has no answer throws {@link
 * EvaluationException}, as each does unless it is overridden.
 */
@FunctionalInterface
public interface RuntimeFacts {
  /** What the instance's runtime properties hold at this path, if anything. */
  Optional<Value> runtimeProperty(String instanceId, ValuePath path);

  /**
   * A made-up value for a call that asks about things outside the topology, for a run that must not
   * ask. Without one, the methods below answer it.
   */
  default Optional<Value> inPlaceOf(Intrinsic function, List<Value> arguments) {
    return Optional.empty();
  }

  /** The name of the instance's state, such as {@code started}. */
  default String state(String instanceId) {
    throw unavailable("instances' states");
  }

  /** As {@link Secrecy#decrypt}. Without a key, what is encrypted stays so. */
  default Value decrypt(Value value) {
    return value;
  }

  /** The text of a secret. */
  default Value secret(String name) {
    throw unavailable("secrets");
  }

  /** The value of a capability of another deployment. */
  default Value capability(String deploymentId, String name) {
    throw unavailable("other deployments");
  }

  /** The ids of the deployments in a deployment group, in order. */
  default List<String> deploymentsIn(String groupId) {
    throw unavailable("deployment groups");
  }

  /** The values of one of this deployment's labels; empty if it has no such label. */
  default List<String> label(String key) {
    throw unavailable("labels");
  }

  /**
   * A fact such as the {@code name} of the {@code tenant}, or the {@code id} of the {@code
   * deployment}.
   */
  default Value system(String entity, String property) {
    throw unavailable("system facts");
  }

  /** The display names of the deployments that depend on this one, by id. */
  default Map<String, String> consumers() {
    throw unavailable("consumers");
  }

  private static EvaluationException unavailable(String what) {
    return new EvaluationException(what + " are not supported here");
  }
}
