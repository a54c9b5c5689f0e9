package dev.orrery.engine.store.content;

import dev.orrery.api.Digest;
import dev.orrery.spi.storage.Blobs;
import java.util.function.Supplier;

/**
 * Blobs that many short-lived readers use in turn, as a simulation's are, so that it pays to decode
 * each only once. Every reader still fetches the bytes, and checks them against their digest.
 */
public interface RememberingBlobs extends Blobs {
  /** What {@code decode} gives, or gave before for this digest and type. */
  <T> T decoded(Digest digest, Class<T> type, Supplier<T> decode);

  static <T> T decodedIn(Blobs blobs, Digest digest, Class<T> type, Supplier<T> decode) {
    return blobs instanceof RememberingBlobs remembering
        ? remembering.decoded(digest, type, decode)
        : decode.get();
  }
}
