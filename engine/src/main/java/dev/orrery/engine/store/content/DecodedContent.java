package dev.orrery.engine.store.content;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.support.LruMap;
import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Recently used content, decoded. Threads may share it. */
public final class DecodedContent {
  /** A topology and a schedule for each of a hundred executions that run at once. */
  private static final int REMEMBERED = 256;

  private record Key(Digest digest, Class<?> type) {}

  private final Map<Key, SoftReference<Object>> recent =
      Collections.synchronizedMap(new LruMap<>(REMEMBERED));

  void put(Digest digest, Object decoded) {
    recent.put(new Key(digest, decoded.getClass()), new SoftReference<>(decoded));
  }

  public <T> T get(Digest digest, Class<T> type, Supplier<T> read) {
    Key key = new Key(digest, type);
    Object remembered = Optional.ofNullable(recent.get(key)).map(SoftReference::get).orElse(null);
    if (remembered != null) {
      return type.cast(remembered);
    }
    T decoded = read.get();
    recent.put(key, new SoftReference<>(decoded));
    return decoded;
  }
}
