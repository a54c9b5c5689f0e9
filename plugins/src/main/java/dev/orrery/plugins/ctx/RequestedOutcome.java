package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Outcome;
import org.jspecify.annotations.Nullable;

/** What a script has said about how its attempt is to end. */
final class RequestedOutcome {
  private static final String ONLY_ONE =
      "a script may call only one of abort-operation, retry-operation and returns, once";

  private @Nullable Outcome requested;
  private @Nullable Outcome postponed;
  private @Nullable Outcome raised;

  /** From {@code abort-operation}, {@code retry-operation} or {@code returns}. */
  void request(Outcome outcome) {
    if (requested != null) {
      requested = Outcome.aborted(ONLY_ONE);
      throw new CtxException(ONLY_ONE);
    }
    requested = outcome;
  }

  /** From {@code ctx.operation.retry}, whose last call counts. */
  void postpone(Outcome outcome) {
    postponed = outcome;
  }

  /** From the exception that ended a Python script. */
  void raise(Outcome outcome) {
    raised = outcome;
  }

  /** From the function that a plugin's task names, unless the task has said otherwise. */
  void returned(Value result) {
    if (requested == null) {
      requested = Outcome.done(result);
    }
  }

  Outcome outcome(Outcome ofExitStatus) {
    if (requested != null && !(requested instanceof Outcome.Done)) {
      return requested;
    } else if (postponed != null && !(raised instanceof Outcome.Aborted)) {
      return postponed;
    } else if (raised != null) {
      return raised;
    }
    return requested != null && ofExitStatus instanceof Outcome.Done ? requested : ofExitStatus;
  }
}
