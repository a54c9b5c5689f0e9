package dev.orrery.engine.notification;

import dev.orrery.api.notification.NotificationType;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads Cloudify's {@code hooks.conf}. */
final class HooksFile {
  static final Map<NotificationType, String> EVENT_TYPES =
      new EnumMap<>(
          Map.of(
              NotificationType.EXECUTION_QUEUED, "workflow_queued",
              NotificationType.EXECUTION_STARTED, "workflow_started",
              NotificationType.EXECUTION_SUCCEEDED, "workflow_succeeded",
              NotificationType.EXECUTION_FAILED, "workflow_failed",
              NotificationType.EXECUTION_CANCELLED, "workflow_cancelled"));

  private static final List<String> KEYS =
      List.of("event_type", "implementation", "inputs", "description");
  private static final Pattern FUNCTION = Pattern.compile("[\\w-]+(\\.\\w+)+");

  /** One entry of the list. */
  record Hook(String eventType, String implementation, Value.Dict inputs) {}

  private HooksFile() {}

  /** Throws with the first mistake, and never quotes a line, which may hold a credential. */
  static List<Hook> read(Path file) throws IOException {
    Compilation<Value> parsed = Values.read(file);
    Value whole =
        parsed
            .result()
            .orElseThrow(
                () ->
                    new IOException(
                        parsed
                            .diagnostics()
                            .render()
                            .lines()
                            .findFirst()
                            .orElse(file + " cannot be read")));
    if (!(whole instanceof Value.Dict top)
        || !Set.of("hooks").containsAll(top.entries().keySet())) {
      throw new IOException(file + ": its only key must be 'hooks'");
    }
    Value listed = top.get("hooks").filter(Value::truthy).orElse(new Value.Items(List.of()));
    if (!(listed instanceof Value.Items items)) {
      throw new IOException(file + ": 'hooks' must be a list");
    }
    List<Hook> hooks = new ArrayList<>();
    for (Value item : items.values()) {
      hooks.add(hookOf(item, "%s: hook %d ".formatted(file, hooks.size() + 1)));
    }
    return hooks;
  }

  private static Hook hookOf(Value item, String where) throws IOException {
    if (!(item instanceof Value.Dict fields) || !KEYS.containsAll(fields.entries().keySet())) {
      throw new IOException(where + "may only have the keys " + String.join(", ", KEYS));
    }
    String type = fields.get("event_type").map(Value::display).orElse("");
    if (!EVENT_TYPES.containsValue(type)) {
      throw new IOException(
          where + "needs an event_type, one of " + String.join(", ", EVENT_TYPES.values()));
    }
    String implementation = fields.get("implementation").map(Value::display).orElse("");
    if (!FUNCTION.matcher(implementation).matches()) {
      throw new IOException(where + "needs an implementation, written [PLUGIN.]MODULE.FUNCTION");
    }
    if (!(fields.get("inputs").filter(Value::truthy).orElse(Value.Dict.EMPTY)
        instanceof Value.Dict inputs)) {
      throw new IOException(where + "has inputs that are no dictionary");
    }
    return new Hook(type, implementation, inputs);
  }
}
