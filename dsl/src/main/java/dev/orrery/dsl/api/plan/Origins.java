package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.Span;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where the parts of a plan were written, so that mistakes found later can point there. Positions
 * are no part of a plan's meaning: all are equal, and none is stored. Only the compiler implements
 * this.
 */
public interface Origins {
  Origins NONE = new OriginTable(Optional.empty(), Map.of(), new IdentityHashMap<>());

  /**
   * The positions that a front end has noted.
   *
   * @param start the beginning of the main file
   * @param parts by path, such as {@code [inputs, port]} or {@code [nodes, web, relationships, 0]}
   * @param calls by identity, since equal calls stand in many places
   */
  static Origins noted(
      Span start, Map<List<String>, Span> parts, IdentityHashMap<Expression, Span> calls) {
    return new OriginTable(Optional.of(start), new HashMap<>(parts), new IdentityHashMap<>(calls));
  }

  /**
   * Where a part such as {@code "inputs", "port"} was written; failing that, the nearest part
   * around it.
   */
  Optional<Span> of(String... path);

  /** Where this very call was written. */
  Optional<Span> of(Expression.Call call);
}
