package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a script reads that can change. A phase's memo holds each value that was read before it,
 * unless an earlier memo has the same.
 */
final class ChangingQueries {
  private final Map<String, Value> journaled = new HashMap<>();
  private final Map<String, Value> news = new LinkedHashMap<>();

  /**
   * One thing about one instance.
   *
   * @param before what the next phase's memo holds, if an earlier run has come that far
   */
  Value read(CtxArguments call, Optional<Value.Dict> before, WorkflowContext context) {
    String id = call.text("instance");
    String what = call.text("what");
    String key = id + " " + what;
    Value known = journaled.get(key);
    Optional<Value> then = before.flatMap(it -> it.get(key).or(() -> Optional.ofNullable(known)));
    if (then.isPresent()) {
      return then.get();
    }
    Value now =
        switch (what) {
          case "state" -> Value.of(context.stateOf(id).label());
          case "system_properties" -> context.systemPropertiesOf(id);
          default -> context.runtimePropertiesOf(id);
        };
    if (!now.equals(known)) {
      news.put(key, now);
    }
    return now;
  }

  /** Puts an answer of another kind into the next phase's memo. */
  void note(String key, Value answer) {
    news.put(key, answer);
  }

  /** What the next phase's memo must hold. */
  Value.Dict news() {
    return new Value.Dict(news);
  }

  /** Goes past a phase whose memo holds these. */
  void pass(Value.Dict reads) {
    journaled.putAll(reads.entries());
    news.clear();
  }
}
