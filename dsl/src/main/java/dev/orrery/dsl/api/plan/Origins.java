package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.OriginTable;
import java.util.IdentityHashMap;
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
   * Where a part such as {@code "inputs", "port"} was written; failing that, the nearest part
   * around it.
   */
  Optional<Span> of(String... path);

  /** Where this very call was written. */
  Optional<Span> of(Expression.Call call);
}
