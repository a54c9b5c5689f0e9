package dev.orrery.api;

import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import java.util.stream.Collectors;

/** A blueprint, or the inputs or parameters given to it, had errors. */
public final class InvalidInput extends Refusal {
  private final transient Diagnostics diagnostics;

  public InvalidInput(Diagnostics diagnostics) {
    super(
        Reason.INVALID,
        diagnostics.errors().stream().map(Diagnostic::message).collect(Collectors.joining("; ")));
    this.diagnostics = diagnostics;
  }

  /** Returns the result, or throws the errors. */
  public static <T> T requireValid(Compilation<T> compilation) {
    return compilation.result().orElseThrow(() -> new InvalidInput(compilation.diagnostics()));
  }

  /** Every error and warning, with its position. */
  public Diagnostics diagnostics() {
    return diagnostics;
  }
}
