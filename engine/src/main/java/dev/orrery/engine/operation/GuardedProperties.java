package dev.orrery.engine.operation;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.property.Draft;
import dev.orrery.engine.vault.Exposure;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.Optional;

/**
 * Runtime properties that a plugin sees in clear, and that are stored with what is sensitive
 * encrypted.
 */
record GuardedProperties(Draft draft, Exposure exposure) implements RuntimeProperties {
  @Override
  public Optional<Value> get(ValuePath path) {
    return draft.get(path).map(exposure::reveal);
  }

  @Override
  public void set(ValuePath path, Value value) {
    draft.set(exposure.mask(path), Draft.isTooDeep(value) ? value : exposure.conceal(value));
  }

  @Override
  public void remove(ValuePath path) {
    draft.remove(exposure.mask(path));
  }
}
