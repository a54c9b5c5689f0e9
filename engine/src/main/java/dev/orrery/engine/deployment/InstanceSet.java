package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.seal.TextHash;
import java.util.List;

/**
 * Some of a deployment's instances, in a size that does not grow with their number.
 *
 * @param digest of all their ids
 */
public record InstanceSet(int count, Digest digest) {
  static final InstanceSet EMPTY = of(List.of());

  static InstanceSet of(List<String> ids) {
    TextHash hash = new TextHash();
    ids.stream().sorted().forEach(hash::add);
    return new InstanceSet(ids.size(), hash.finish());
  }
}
