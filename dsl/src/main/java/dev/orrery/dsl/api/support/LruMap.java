package dev.orrery.dsl.api.support;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map of bounded size that drops the entry which was used least recently. Not thread-safe. */
public final class LruMap<K, V> extends LinkedHashMap<K, V> {
  private final int capacity;

  public LruMap(int capacity) {
    super(16, 0.75f, /* accessOrder= */ true);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > capacity;
  }
}
