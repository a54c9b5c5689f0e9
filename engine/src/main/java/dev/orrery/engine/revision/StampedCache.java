package dev.orrery.engine.revision;

import dev.orrery.dsl.api.support.LruMap;
import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Values that hold while their stamps are the same, kept while memory allows. */
final class StampedCache<V> {
  private static final int MOST = 10_000;

  private record Entry<V>(Object stamp, V value) {}

  private final Map<String, SoftReference<Entry<V>>> entries =
      Collections.synchronizedMap(new LruMap<>(MOST));

  V get(String key, Object stamp, Supplier<V> load) {
    return Optional.ofNullable(entries.get(key))
        .map(SoftReference::get)
        .filter(entry -> entry.stamp().equals(stamp))
        .map(Entry::value)
        .orElseGet(
            () -> {
              V value = load.get();
              entries.put(key, new SoftReference<>(new Entry<>(stamp, value)));
              return value;
            });
  }
}
