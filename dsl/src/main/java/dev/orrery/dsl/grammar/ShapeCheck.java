package dev.orrery.dsl.grammar;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.report.SpellingSuggestions;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a blueprint to a grammar. What does not fit is reported and taken out, and a misspelt key
 * is put right, so that later passes meet only what they expect.
 */
public record ShapeCheck(Observer observer, DiagnosticReport report) {
  /** Is shown each marked place that has a value. */
  public interface Observer {
    void meet(Shape.Mark mark, Yaml node, String label, Span heading);
  }

  /** For a grammar whose marks only adapt. */
  public ShapeCheck(DiagnosticReport report) {
    this((mark, node, label, heading) -> {}, report);
  }

  public Yaml run(Yaml root, Shape grammar, String label) {
    return check(root, grammar, label, root.span());
  }

  /** Messages call the node {@code label}; what it lacks is blamed on {@code heading}. */
  private Yaml check(Yaml node, Shape shape, String label, Span heading) {
    if (shape instanceof Shape.Marked marked) {
      observer.meet(marked.mark(), node, label, heading);
      Yaml adapted = marked.mark().adapt(node);
      // A mark takes out what it has reported.
      return adapted.isNull() && !node.isNull()
          ? adapted
          : check(adapted, marked.shape(), label, heading);
    }
    if (!shape.kinds().isEmpty() && !shape.kinds().contains(node.kind())) {
      return wrongKind(node, shape, label);
    }
    if (shape instanceof Shape.Fields fields && node instanceof Yaml.Mapping) {
      return fields(node, fields.fields(), label, heading);
    }
    if (shape instanceof Shape.Named named) {
      return node.mapEntries(entry -> definition(entry, named.each()));
    }
    if (shape instanceof Shape.ListOf list) {
      return node.mapItems(item -> check(item, list.item(), "an item of " + label, item.span()));
    }
    return node;
  }

  private Yaml wrongKind(Yaml node, Shape shape, String label) {
    String expected =
        shape.kinds().stream().map(MessageText::a).collect(Collectors.joining(" or "));
    String message = label + " must be " + expected + ", not " + MessageText.a(node.kind());
    Diagnostic wrong = Diagnostic.error("wrong-kind", node.span(), message).withCode(1);
    if (shape.kinds().contains("string") && node instanceof Yaml.Scalar && !node.isNull()) {
      wrong = wrong.withHint("put it in quotes");
    } else if (shape instanceof Shape.ListOf) {
      wrong = wrong.withHint("begin each item with '- '");
    } else if (shape instanceof Shape.Fields fields) {
      Optional<String> home =
          Stream.of("default", "value").filter(fields.fields()::containsKey).findFirst();
      wrong =
          wrong.withHint(
              home.map(key -> "a value goes under '" + key + ":'")
                  .orElse("its keys are " + MessageText.some(fields.fields().keySet())));
    }
    report.add(wrong);
    return Yaml.nothing(node.span());
  }

  private Yaml.Entry definition(Yaml.Entry entry, Shape shape) {
    if (entry.key().text().isEmpty()) {
      String message =
          "a name must be a string, and YAML reads this one as "
              + MessageText.a(entry.key().kind());
      report.add(
          Diagnostic.error("wrong-kind", entry.span(), message)
              .withCode(1)
              .withHint("put it in quotes"));
    }
    if (!entry.value().isNull()) {
      return entry.withValue(check(entry.value(), shape, "'" + entry.name() + "'", entry.span()));
    }
    if (unmarked(shape) instanceof Shape.Fields fields) {
      fields(entry.value(), fields.fields(), "'" + entry.name() + "'", entry.span());
    }
    return entry;
  }

  private static Shape unmarked(Shape shape) {
    return shape instanceof Shape.Marked marked ? unmarked(marked.shape()) : shape;
  }

  private Yaml fields(Yaml node, Map<String, Shape.Field> fields, String label, Span heading) {
    Map<String, Yaml.Entry> kept = new LinkedHashMap<>();
    Set<String> given = new HashSet<>();
    for (Yaml.Entry entry : node.entries()) {
      Optional<String> key =
          fields.containsKey(entry.name())
              ? Optional.of(entry.name())
              : unknownKey(entry, fields, label).filter(meant -> !node.names().contains(meant));
      if (key.isPresent() && entry.value().isNull()) {
        kept.put(key.get(), Yaml.Entry.of(key.get(), entry.span(), entry.value()));
      } else if (key.isPresent()) {
        given.add(key.get());
        Shape.Field field = Objects.requireNonNull(fields.get(key.get()));
        Yaml checked = check(entry.value(), field.shape(), "'" + key.get() + "'", entry.span());
        kept.put(key.get(), Yaml.Entry.of(key.get(), entry.span(), checked));
      }
    }
    fields.forEach(
        (key, field) -> {
          if (field.required() && !given.contains(key)) {
            report.add(
                Diagnostic.error("missing-key", heading, label + " needs the key '" + key + "'")
                    .withCode(1)
                    .withHint("add '" + key + ":' with a value"));
          }
        });
    return new Yaml.Mapping(kept, node.span());
  }

  /** Returns the key that was probably meant. */
  private Optional<String> unknownKey(
      Yaml.Entry entry, Map<String, Shape.Field> fields, String label) {
    List<String> homes =
        fields.keySet().stream()
            .filter(key -> key.endsWith("interfaces"))
            .map(key -> "'" + key + "'")
            .toList();
    String hint =
        entry.name().contains("interfaces.") && !homes.isEmpty()
            ? "an interface belongs under " + String.join(" or ", homes)
            : "its keys are " + MessageText.some(fields.keySet());
    report.add(
        Diagnostic.error(
                "unknown-key", entry.span(), label + " cannot have the key '" + entry.name() + "'")
            .withCode(1)
            .withHint(hint)
            .suggestClosest(entry.name(), fields.keySet()));
    return SpellingSuggestions.closest(entry.name(), fields.keySet());
  }
}
