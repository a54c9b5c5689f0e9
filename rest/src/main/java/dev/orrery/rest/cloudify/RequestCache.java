package dev.orrery.rest.cloudify;

import dev.orrery.dsl.api.support.LruMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers the last few answers within one request, whose fields ask for the same one in turn. */
final class RequestCache<T> implements Function<String, T> {
  private static final int MOST = 64;

  private final Function<String, T> source;
  private final Map<String, T> known = new LruMap<>(MOST);

  RequestCache(Function<String, T> source) {
    this.source = source;
  }

  @Override
  public T apply(String key) {
    return known.computeIfAbsent(key, source);
  }
}
