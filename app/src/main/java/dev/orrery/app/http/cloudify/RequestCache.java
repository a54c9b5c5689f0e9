package dev.orrery.app.http.cloudify;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers the last few answers within one request, whose fields ask for the same one in turn. */
final class RequestCache<T> implements Function<String, T> {
  private static final int MOST = 64;

  private final Function<String, T> source;
  private final Map<String, T> known =
      new LinkedHashMap<>(MOST, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, T> eldest) {
          return size() > MOST;
        }
      };

  RequestCache(Function<String, T> source) {
    this.source = source;
  }

  @Override
  public T apply(String key) {
    return known.computeIfAbsent(key, source);
  }
}
