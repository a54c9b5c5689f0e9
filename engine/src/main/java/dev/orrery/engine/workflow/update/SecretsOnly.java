package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.Optional;

/**
 * A deployment's secrets, without the facts that may differ by instance or by time.
 *
 * @param properties answers in place of the instances' runtime properties
 */
record SecretsOnly(RuntimeFacts all, RuntimeFacts properties) implements RuntimeFacts {
  @Override
  public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
    return properties.runtimeProperty(instanceId, path);
  }

  @Override
  public Value secret(String name) {
    return all.secret(name);
  }

  @Override
  public Value decrypt(Value value) {
    return all.decrypt(value);
  }
}
