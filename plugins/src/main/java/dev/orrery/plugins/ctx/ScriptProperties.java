package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.Optional;

/** Runtime properties that refuse what would be read back as an encrypted value. */
record ScriptProperties(RuntimeProperties properties) implements RuntimeProperties {
  private static final String RESERVED = "orrery:encrypted";

  @Override
  public Optional<Value> get(ValuePath path) {
    return properties.get(path);
  }

  @Override
  public void set(ValuePath path, Value value) {
    if (path.steps().contains(Value.of(RESERVED)) || Sensitives.encryptedIn(value).isPresent()) {
      throw new CtxException("the key '%s' is reserved".formatted(RESERVED));
    }
    properties.set(path, value);
  }

  @Override
  public void remove(ValuePath path) {
    properties.remove(path);
  }

  @Override
  public void reload() {
    properties.reload();
  }
}
