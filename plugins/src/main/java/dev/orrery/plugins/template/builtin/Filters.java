package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Types;
import dev.orrery.plugins.template.value.Undefined;

/** Jinja's filters. */
public final class Filters {
  public static final Functions<Object> ALL =
      new Functions<Object>("filter")
          .add("default default_value boolean", Filters::orDefault)
          .alias("default", "d")
          .add("attr name", (value, args) -> Lookup.attribute(value, args.text("name")))
          .refuse("urlize");

  static {
    TextFilters.addTo(ALL);
    WebFilters.addTo(ALL);
    NumberFilters.addTo(ALL);
    SequenceFilters.addTo(ALL);
    AttributeFilters.addTo(ALL);
  }

  private Filters() {}

  private static Object orDefault(Object value, Arguments args) {
    boolean missing = value instanceof Undefined || (args.flag("boolean") && !Types.truthy(value));
    return missing ? args.get("default_value", "") : value;
  }
}
