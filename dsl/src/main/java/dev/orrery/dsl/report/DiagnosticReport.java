package dev.orrery.dsl.report;

import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Span;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The one list that all passes add to. A mistake that is met twice is kept once. */
@SuppressWarnings("AnnotateFormatMethod") // The annotation would be the only use of its library.
public final class DiagnosticReport {
  /** A name, and where it was written. */
  public interface Reference {
    String display();

    Span span();
  }

  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private boolean failed;

  public void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    failed |= diagnostic.severity() == Diagnostic.Severity.ERROR;
  }

  /** Adds an error that has neither a code nor a hint. */
  public void error(String name, Span span, String format, Object... arguments) {
    add(Diagnostic.error(name, span, format.formatted(arguments)));
  }

  public void warning(String name, Span span, String format, Object... arguments) {
    add(Diagnostic.warning(name, span, format.formatted(arguments)));
  }

  /** Reports a name that nothing has, as in "no node template is named 'x'". */
  public void unknown(String what, Reference reference, Collection<String> known) {
    missing(what, "no %s is named".formatted(what), reference, known);
  }

  /** Reports a name that something lacks, as in "the node 'a' has no capability 'x'". */
  public void lacks(String owner, String what, Reference reference, Collection<String> known) {
    missing(what, "%s has no %s".formatted(owner, what), reference, known);
  }

  private void missing(String what, String start, Reference reference, Collection<String> known) {
    String name = "unknown-" + what.replaceFirst(" (template|or .*)", "").replace(' ', '-');
    String typed = reference.display();
    Diagnostic unknown = Diagnostic.error(name, reference.span(), start + " '" + typed + "'");
    add(SpellingSuggestions.withChoices(unknown, typed, known));
  }

  /**
   * Adds what the passes after the loading have found.
   *
   * @param importsComplete if not, the missing import may well define whatever seems unknown
   */
  public void addAll(DiagnosticReport later, boolean importsComplete) {
    later.diagnostics().all().stream()
        .filter(each -> importsComplete || !each.name().startsWith("unknown-"))
        .forEach(this::add);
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
