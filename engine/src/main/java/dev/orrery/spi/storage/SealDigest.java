package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import java.nio.charset.StandardCharsets;

/**
 * What a store's digest takes from a seal or an act, and all that is kept of a removed seal.
 *
 * @param stream for a seal, its deployment's key
 * @param digest the SHA-256 of its payload
 */
public record SealDigest(long position, String stream, Digest digest) {
  /** The type of a seal's row. */
  public static final String SEAL_TYPE = "sealed";

  public static SealDigest of(JournalRow row) {
    return new SealDigest(
        row.position(), row.stream(), Digest.of(row.payload().getBytes(StandardCharsets.UTF_8)));
  }
}
