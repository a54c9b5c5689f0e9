package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.Span;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The positions that a front end has noted. All tables are equal. */
record OriginTable(
    Optional<Span> start, Map<List<String>, Span> parts, IdentityHashMap<Expression, Span> calls)
    implements Origins {
  @Override
  public Optional<Span> of(String... path) {
    for (int length = path.length; length > 0; length--) {
      Span span = parts.get(Arrays.asList(path).subList(0, length));
      if (span != null) {
        return Optional.of(span);
      }
    }
    return start;
  }

  @Override
  public Optional<Span> of(Expression.Call call) {
    return Optional.ofNullable(calls.get(call));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OriginTable;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return "Origins";
  }
}
