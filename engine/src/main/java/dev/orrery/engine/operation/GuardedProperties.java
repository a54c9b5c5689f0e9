package dev.orrery.engine.operation;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.folder.AttemptFolders;
import dev.orrery.engine.property.PropertyDraft;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.Optional;

/**
 * Runtime properties that a plugin sees in clear, and that are stored with what is sensitive
 * encrypted.
 */
record GuardedProperties(
    AttemptState attemptState,
    String instanceId,
    SensitiveValueTracker tracker,
    AttemptFolders folders)
    implements RuntimeProperties {
  @Override
  public Optional<Value> get(ValuePath path) {
    return attemptState
        .read(instanceId, path)
        .map(value -> folders.withLocalPaths(tracker.reveal(path, value)));
  }

  @Override
  public void set(ValuePath path, Value value) {
    attemptState
        .draftOf(instanceId)
        .set(path, PropertyDraft.isTooDeep(value) ? value : tracker.conceal(path, value));
  }

  @Override
  public void remove(ValuePath path) {
    attemptState.draftOf(instanceId).remove(path);
  }

  @Override
  public void reload() {
    attemptState.reload(instanceId);
  }
}
