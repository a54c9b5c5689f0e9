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
record GuardedProperties(Workspace workspace, String instanceId, Exposure exposure)
    implements RuntimeProperties {
  @Override
  public Optional<Value> get(ValuePath path) {
    return workspace.read(instanceId, path).map(value -> exposure.reveal(path, value));
  }

  @Override
  public void set(ValuePath path, Value value) {
    workspace
        .draftOf(instanceId)
        .set(path, Draft.isTooDeep(value) ? value : exposure.conceal(path, value));
  }

  @Override
  public void remove(ValuePath path) {
    workspace.draftOf(instanceId).remove(path);
  }

  @Override
  public void reload() {
    workspace.reload(instanceId);
  }
}
