package dev.orrery.dsl.tosca.load;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shapes that write out short forms, and turn one file's names and paths into full ones. */
public record ShortFormExpander(
    TemplateLoader.Document document,
    ToscaVersion version,
    TypeNames names,
    TemplateFiles files,
    DiagnosticReport report) {
  static final Shape ANY = leaf();
  static final Shape TEXT = leaf("string");
  static final Shape FLAG = leaf("boolean");
  static final Shape INTEGER = leaf("integer");
  static final Shape DICT = leaf("dict");
  static final Shape LIST = leaf("list");
  static final Shape TEXTS = new Shape.ListOf(TEXT);

  static Shape leaf(String... kinds) {
    return new Shape.Leaf(List.of(kinds));
  }

  static Shape adapted(UnaryOperator<Yaml> change, Shape shape) {
    Shape.Mark mark =
        new Shape.Mark() {
          @Override
          public Yaml adapt(Yaml node) {
            return change.apply(node);
          }
        };
    return new Shape.Marked(mark, shape);
  }

  /** Fields for which a text may stand, as the value of this key. */
  static Shape shortFor(String key, Shape.Fields fields) {
    return adapted(
        node -> node.text().isPresent() ? YamlNodes.under(key, node) : node, fields.orString());
  }

  /** A list of dicts that have one key each. */
  Shape listOfNamed(Shape each) {
    return new Shape.ListOf(
        adapted(
            item -> {
              if (item.entries().size() > 1) {
                String message =
                    "an item of this list has one key, and here are "
                        + MessageText.some(item.names());
                report.add(
                    Diagnostic.error("wrong-kind", item.span(), message)
                        .withHint("indent what belongs to the first, or begin each with '- '"));
                return Yaml.nothing(item.span());
              }
              return item;
            },
            new Shape.Named(each)));
  }

  /** The same, or one dict. */
  Shape listOrDict(Shape each) {
    return adapted(node -> node instanceof Yaml.Mapping ? asList(node) : node, listOfNamed(each));
  }

  private static Yaml asList(Yaml dict) {
    Stream<Yaml> items =
        dict.entries().stream().map(entry -> Yaml.Mapping.of(List.of(entry), entry.span()));
    return new Yaml.Sequence(items.toList(), dict.span());
  }

  /** The name of a type of one of these sections. */
  Shape type(TypeSection... sections) {
    return adapted(
        node -> {
          Optional<Yaml> full = resolved(node, sections);
          if (full.isEmpty() && node.text().isPresent()) {
            report.unknown(
                Stream.of(sections).map(each -> each.noun).collect(Collectors.joining(" or ")),
                node,
                Stream.of(sections).flatMap(each -> names.spellings(each).stream()).toList());
            return Yaml.nothing(node.span());
          }
          return full.orElse(node);
        },
        TEXT);
  }

  Shape types(TypeSection... sections) {
    return new Shape.ListOf(type(sections));
  }

  /** The name of a type, or of something else. Only this file's prefix is settled here. */
  Shape typeOrName(TypeSection... sections) {
    String prefix = document.prefix();
    Predicate<Yaml> isOwn = full -> !prefix.isEmpty() && full.display().startsWith(prefix);
    return adapted(node -> resolved(node, sections).filter(isOwn).orElse(node), TEXT);
  }

  private Optional<Yaml> resolved(Yaml node, TypeSection... sections) {
    return Stream.of(sections)
        .flatMap(
            each -> node.text().flatMap(it -> names.find(each, it, document.prefix())).stream())
        .findFirst()
        .map(full -> YamlNodes.text(full, node.span()));
  }

  /** A text that may be a file's path. One that is becomes its path from the main file's folder. */
  Shape path() {
    return adapted(
        node ->
            node.text()
                .flatMap(written -> files.find(written, document.where()))
                .map(path -> YamlNodes.text(path, node.span()))
                .orElse(node),
        TEXT);
  }

  /** A value that must pass a test. */
  Shape such(String expected, Predicate<Yaml> test) {
    return adapted(
        node -> {
          if (test.test(node)) {
            return node;
          }
          report.error("wrong-kind", node.span(), "this must be %s", expected);
          return Yaml.nothing(node.span());
        },
        ANY);
  }

  Shape oneOf(String... words) {
    return such(
        "one of " + String.join(", ", words),
        node -> node.text().filter(List.of(words)::contains).isPresent());
  }
}
