package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.Span;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of a plan were written, so that mistakes found later can point there. Positions
 * are no part of a plan's meaning: all tables are equal, and none is stored.
 */
public final class Origins {
  public static final Origins NONE =
      new Origins(Optional.empty(), Map.of(), new IdentityHashMap<>());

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
  public Origins(
      Optional<Span> start,
      Map<List<String>, Span> parts,
      IdentityHashMap<Expression, Span> calls) {
    this.start = start;
    this.parts = new HashMap<>(parts);
    this.calls = new IdentityHashMap<>(calls);
  }

  /** Where the part was written; failing that, the nearest part around it. */
  public Optional<Span> of(String... path) {
    for (int length = path.length; length > 0; length--) {
      Span span = parts.get(Arrays.asList(path).subList(0, length));
      if (span != null) {
        return Optional.of(span);
      }
    }
    return start;
  }

  /** Where this very call was written. */
  public Optional<Span> of(Expression.Call call) {
    return Optional.ofNullable(calls.get(call));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Origins;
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
