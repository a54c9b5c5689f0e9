package dev.orrery.api.audit;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/**
 * The inputs that one attempt was given.
 *
 * @param start the attempt's {@code operation-started}
 * @param values evaluated, with sensitive parts masked
 * @param unknown the inputs that call a function whose result is not on record, as when the attempt
 *     still runs, or a crash cut it off
 */
public record AttemptInputs(AuditEvent start, Value.Dict values, List<String> unknown) {
  public AttemptInputs {
    unknown = List.copyOf(unknown);
  }
}
