package dev.orrery.engine.read.functions;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Mirror;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What a deployment offers to its proxies. */
public final class ExposedValues {
  private ExposedValues() {}

  /** The definitions of the section's values, by name. */
  public static Map<String, Output> of(Mirror.Section section, Layout layout) {
    return switch (section) {
      case OUTPUTS -> layout.plan().outputs();
      case CAPABILITIES -> layout.plan().capabilities();
      case INPUTS -> inputs(layout);
    };
  }

  private static Map<String, Output> inputs(Layout layout) {
    Map<String, Output> inputs = new LinkedHashMap<>();
    Map<String, Value> given = layout.topology().inputs().entries();
    given.forEach(
        (name, value) -> inputs.put(name, new Output(Expression.parse(value), Optional.empty())));
    return inputs;
  }
}
