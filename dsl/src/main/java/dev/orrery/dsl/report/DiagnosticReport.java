package dev.orrery.dsl.report;

import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The one list that all passes add to. A mistake that is met twice is kept once. */
public final class DiagnosticReport {
  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private boolean failed;

  public void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    failed |= diagnostic.severity() == Diagnostic.Severity.ERROR;
  }

  public boolean failed() {
    return failed;
  }

  /** Files stand in the order in which they were first blamed. */
  public Diagnostics diagnostics() {
    List<String> files = found.stream().map(Diagnostic::file).distinct().toList();
    Comparator<Diagnostic> byFile = Comparator.comparingInt(each -> files.indexOf(each.file()));
    return new Diagnostics(
        found.stream()
            .sorted(byFile.thenComparingInt(Diagnostic::line).thenComparingInt(Diagnostic::column))
            .toList());
  }

  /** The result, unless there was an error. */
  public <T> Compilation<T> finish(Optional<T> result) {
    return new Compilation<>(failed ? Optional.empty() : result, diagnostics());
  }
}
