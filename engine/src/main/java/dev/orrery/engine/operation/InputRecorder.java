package dev.orrery.engine.operation;

import dev.orrery.api.Digest;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores the inputs that functions gave an attempt. The others stand in the plan or the schedule,
 * where the audit finds them, so they cost nothing.
 */
final class InputRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(InputRecorder.class);

  private volatile Value.Dict computed = Value.Dict.EMPTY;
  private volatile Optional<Digest> stored = Optional.empty();

  void note(Map<String, Expression> written, Value.Dict evaluated) {
    Map<String, Value> values = new TreeMap<>();
    written.forEach(
        (name, input) -> {
          if (!(input instanceof Expression.Literal)) {
            evaluated.get(name).ifPresent(value -> values.put(name, value));
          }
        });
    computed = new Value.Dict(values);
  }

  /** It may block. A failure is only logged, since the attempt's outcome must not be lost to it. */
  void store(PhaseContext context, SensitiveValueTracker tracker, AttemptLog log) {
    if (computed.entries().isEmpty() || stored.isPresent()) {
      return;
    }
    try {
      stored = Optional.of(context.inputStore().put(computed, tracker));
    } catch (RuntimeException e) {
      LOG.debug("The inputs of an attempt were not stored", e);
      log.add(
          LogLevel.WARNING, tracker.mask("its inputs could not be recorded: " + e.getMessage()));
    }
  }

  Optional<Digest> stored() {
    return stored;
  }
}
