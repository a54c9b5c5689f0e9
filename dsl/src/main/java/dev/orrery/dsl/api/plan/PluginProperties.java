package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The properties that a plugin declares. Those that its import has set have a {@code value}.
 *
 * @param plugin the plugin's fields, as in {@link Plan#plugins}
 */
public record PluginProperties(Value.Dict plugin) {
  private static final String PROPERTIES = "properties";
  private static final String VALUE = "value";

  /** Each property's fields, by its name. */
  public Value.Dict declared() {
    return plugin.get(PROPERTIES).orElse(Value.none()) instanceof Value.Dict declared
        ? declared
        : Value.Dict.EMPTY;
  }

  /** The value of each property that has one. */
  public Map<String, Expression> values() {
    Map<String, Expression> values = new LinkedHashMap<>();
    for (Map.Entry<String, Value> property : declared().entries().entrySet()) {
      ValuePath.of(VALUE)
          .find(property.getValue())
          .ifPresent(value -> values.put(property.getKey(), Expression.parse(value)));
    }
    return values;
  }

  /** The same, with these values in place of the present ones. */
  public PluginProperties with(Value.Dict values) {
    Value.Dict changed = plugin;
    for (Map.Entry<String, Value> value : values.entries().entrySet()) {
      changed = ValuePath.of(PROPERTIES, value.getKey(), VALUE).set(changed, value.getValue());
    }
    return new PluginProperties(changed);
  }
}
