package dev.orrery.engine.audit.store;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.seal.TextHash;
import dev.orrery.spi.storage.SealDigest;
import java.util.Optional;

/**
 * A running hash over seals and acts. Each value that it has had vouches for the past until then.
 */
final class StoreDigest {
  private Digest digest = new TextHash().finish();
  private final boolean expects;
  private Optional<Digest> awaited;

  StoreDigest(Optional<Digest> expected) {
    expects = expected.isPresent();
    awaited = expected.filter(each -> !each.equals(digest));
  }

  void add(SealDigest seal) {
    digest = new TextHash().add(digest.hex()).add(seal.stream()).add(seal.digest().hex()).finish();
    awaited = awaited.filter(each -> !each.equals(digest));
  }

  Digest digest() {
    return digest;
  }

  /** The expected digest, unless the hash has had it. */
  Optional<Digest> missed() {
    return awaited;
  }

  boolean hasPassedExpected() {
    return expects && awaited.isEmpty();
  }
}
