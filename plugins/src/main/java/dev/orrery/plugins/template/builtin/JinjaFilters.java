package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.Undefined;

/** Jinja's filters. */
public final class JinjaFilters {
  public static final FunctionTable<Object> ALL =
      new FunctionTable<Object>("filter")
          .add("default default_value boolean", JinjaFilters::orDefault)
          .alias("default", "d")
          .add("attr name", (value, args) -> MemberLookup.attribute(value, args.text("name")))
          .refuse("urlize");

  static {
    TextFilters.addTo(ALL);
    WebFilters.addTo(ALL);
    NumberFilters.addTo(ALL);
    SequenceFilters.addTo(ALL);
    AttributeFilters.addTo(ALL);
  }

  private JinjaFilters() {}

  private static Object orDefault(Object value, CallArguments args) {
    boolean missing =
        value instanceof Undefined || (args.flag("boolean") && !PythonTypes.truthy(value));
    return missing ? args.get("default_value", "") : value;
  }
}
