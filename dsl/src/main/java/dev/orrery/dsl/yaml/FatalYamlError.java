package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;

/** Ends the reading of a file that has no meaning beyond this point. */
final class FatalYamlError extends RuntimeException {
  final transient Diagnostic diagnostic;

  FatalYamlError(Diagnostic diagnostic) {
    super(diagnostic.message(), null, false, false);
    this.diagnostic = diagnostic;
  }

  static FatalYamlError tooLarge(Span span, String message) {
    return new FatalYamlError(Diagnostic.error("too-large", span, message));
  }

  static Diagnostic invalid(Span span, String message) {
    return Diagnostic.error("invalid-yaml", span, message).withCode(-1);
  }
}
