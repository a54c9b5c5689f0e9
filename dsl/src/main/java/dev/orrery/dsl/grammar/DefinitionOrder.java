package dev.orrery.dsl.grammar;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Orders definitions so that each comes after those that it refers to. It uses no recursion. */
public final class DefinitionOrder {
  private record Visit(Yaml.Entry definition, Iterator<Yaml> references) {}

  private DefinitionOrder() {}

  /**
   * Sorts a section. A reference to an unknown name is passed over; one that closes a cycle is
   * reported, then passed over.
   *
   * @param references the scalars in a definition that name others
   * @param cycle the error for a cycle that reads "a -> b -> a"
   */
  public static List<Yaml.Entry> of(
      Yaml section,
      Function<Yaml.Entry, List<Yaml>> references,
      Function<String, Diagnostic> cycle,
      DiagnosticReport report) {
    List<Yaml.Entry> order = new ArrayList<>();
    Set<String> met = new HashSet<>();
    Set<String> open = new LinkedHashSet<>();
    Deque<Visit> visits = new ArrayDeque<>();
    Consumer<Yaml.Entry> enter =
        definition -> {
          if (met.add(definition.name())) {
            open.add(definition.name());
            visits.push(new Visit(definition, references.apply(definition).iterator()));
          }
        };
    for (Yaml.Entry first : section.entries()) {
      enter.accept(first);
      while (!visits.isEmpty()) {
        if (!visits.getFirst().references().hasNext()) {
          Yaml.Entry done = visits.pop().definition();
          open.remove(done.name());
          order.add(done);
          continue;
        }
        Yaml reference = visits.getFirst().references().next();
        Optional<Yaml.Entry> target = reference.text().map(section.byName()::get);
        if (target.isPresent() && open.contains(target.get().name())) {
          report.add(
              cycle.apply(describe(open, target.get().name())).at(Optional.of(reference.span())));
        }
        target.ifPresent(enter);
      }
    }
    return order;
  }

  /** The same, with the usual error. It begins as in "types derive from each other". */
  public static List<Yaml.Entry> of(
      Yaml section,
      Function<Yaml.Entry, List<Yaml>> references,
      String what,
      DiagnosticReport report) {
    return of(section, references, circle -> cycle(what, circle), report);
  }

  public static Diagnostic cycle(String what, String circle) {
    return Diagnostic.error("cycle", what + " in a circle: " + circle).withCode(100);
  }

  private static String describe(Set<String> open, String first) {
    List<String> circle = open.stream().dropWhile(name -> !name.equals(first)).limit(11).toList();
    return String.join(" -> ", circle) + (circle.size() > 10 ? " -> ... -> " : " -> ") + first;
  }
}
