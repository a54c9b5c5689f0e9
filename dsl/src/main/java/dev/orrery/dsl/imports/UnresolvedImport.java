package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import java.util.Optional;

/** Why an import leads nowhere, before it is known which line to blame. */
public final class UnresolvedImport extends Exception {
  private final String name;
  private final String hint;

  UnresolvedImport(String name, String message, String hint) {
    super(message, null, false, false);
    this.name = name;
    this.hint = hint;
  }

  public Diagnostic at(Span span) {
    return diagnostic().at(Optional.of(span));
  }

  public Diagnostic diagnostic() {
    return Diagnostic.error(name, String.valueOf(getMessage())).withHint(hint).withCode(13);
  }
}
