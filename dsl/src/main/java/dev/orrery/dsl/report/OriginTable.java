package dev.orrery.dsl.report;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Origins;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The positions that a front end has noted. All tables are equal. */
public final class OriginTable implements Origins {
  private final Optional<Span> start;
  private final Map<List<String>, Span> parts;
  private final IdentityHashMap<Expression, Span> calls;

  /**
   * Makes a table.
   *
   * @param start the beginning of the main file
   * @param parts by path, such as {@code [inputs, port]} or {@code [nodes, web, relationships, 0]}
   * @param calls by identity, since equal calls stand in many places
   */
  public OriginTable(
      Optional<Span> start,
      Map<List<String>, Span> parts,
      IdentityHashMap<Expression, Span> calls) {
    this.start = start;
    this.parts = new HashMap<>(parts);
    this.calls = new IdentityHashMap<>(calls);
  }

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
