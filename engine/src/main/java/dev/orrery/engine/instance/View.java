package dev.orrery.engine.instance;

import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.journal.Versioned;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The last durable state of each instance of one deployment, for those who read: functions, plugins
 * and workflows. An instance writes its own entry before it tells anyone of a change, so whoever
 * has heard of the change sees it here.
 */
public final class View implements RuntimeFacts {
  public static final Versioned<Instance> UNTOUCHED = new Versioned<>(Instance.NEW, 0);

  private final Map<String, Versioned<Instance>> instances;

  public View(Map<String, Versioned<Instance>> replayed) {
    instances = new ConcurrentHashMap<>(replayed);
  }

  public Instance of(String instanceId) {
    return versioned(instanceId).state();
  }

  Versioned<Instance> versioned(String instanceId) {
    return instances.getOrDefault(instanceId, UNTOUCHED);
  }

  /** The entries as they are now. */
  public Map<String, Versioned<Instance>> copy() {
    return new HashMap<>(instances);
  }

  public Value.Dict propertiesOf(String instanceId) {
    return of(instanceId).properties();
  }

  @Override
  public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
    return path.find(propertiesOf(instanceId));
  }

  @Override
  public String state(String instanceId) {
    return of(instanceId).state().label();
  }

  void publish(String instanceId, Versioned<Instance> state) {
    instances.put(instanceId, state);
  }
}
