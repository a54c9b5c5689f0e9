package dev.orrery.dsl.api;

import java.util.List;
import java.util.stream.Collectors;

/** What a compilation has to say, in the order of the files and their lines. */
public record Diagnostics(List<Diagnostic> all) {
  public Diagnostics {
    all = List.copyOf(all);
  }

  /** Those that stop the compilation. */
  public List<Diagnostic> errors() {
    return all.stream().filter(each -> each.severity() == Diagnostic.Severity.ERROR).toList();
  }

  /** Those that do not. */
  public List<Diagnostic> warnings() {
    return all.stream().filter(each -> each.severity() == Diagnostic.Severity.WARNING).toList();
  }

  /** All of them as a terminal shows them; empty when there are none. */
  public String render() {
    return all.stream().map(Diagnostic::render).collect(Collectors.joining());
  }
}
