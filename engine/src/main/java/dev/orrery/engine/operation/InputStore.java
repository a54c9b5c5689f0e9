package dev.orrery.engine.operation;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.StoredInputs;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import java.util.Collections;
import java.util.Map;

/** Stores the inputs of one phase's attempts. Any thread may call it. */
public final class InputStore {
  private static final int REMEMBERED = 16;

  private final String deploymentId;
  private final ContentStore contents;

  /** The instances of a node mostly get equal inputs, which are then encrypted only once. */
  private final Map<Value.Dict, Digest> recent =
      Collections.synchronizedMap(new LruMap<>(REMEMBERED));

  public InputStore(String deploymentId, ContentStore contents) {
    this.deploymentId = deploymentId;
    this.contents = contents;
  }

  Digest put(Value.Dict inputs, SensitiveValueTracker tracker) {
    Digest digest = recent.get(inputs);
    if (digest == null) {
      digest = contents.put(new StoredInputs(deploymentId, (Value.Dict) tracker.conceal(inputs)));
      recent.put(inputs, digest);
    }
    return digest;
  }
}
