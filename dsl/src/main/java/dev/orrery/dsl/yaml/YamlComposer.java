package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.HeapLimit;
import dev.orrery.dsl.report.MessageText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;

/** Builds the located tree from the parser's events. Tags construct nothing. */
final class YamlComposer {
  private static final int DEEPEST = 200;

  /** For those that are written, and again for those that aliases stand for. */
  private static final HeapLimit VALUES = HeapLimit.of(1_000_000, 1024);

  /** A long text counts as many values, or aliases of it could stand for terabytes. */
  private static final int CHARACTERS_PER_VALUE = 64;

  private static final String STANDARD_TAG = "tag:yaml.org,2002:";

  /** A node with the number of values and levels that it has once its aliases are written out. */
  private record Measured(Yaml node, long values, int levels) {}

  private final Parser parser;
  private final SourceText source;
  private final YamlVersion version;
  private final EscapedSlashes slashes;
  private final DiagnosticReport report;
  private final Map<String, Measured> anchors = new HashMap<>();
  private long writtenValues;
  private long aliasedValues;

  YamlComposer(
      Parser parser,
      SourceText source,
      YamlVersion version,
      EscapedSlashes slashes,
      DiagnosticReport report) {
    this.parser = parser;
    this.source = source;
    this.version = version;
    this.slashes = slashes;
    this.report = report;
  }

  Yaml document() {
    parser.getEvent();
    Yaml root = Yaml.nothing(source.start());
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      Span start = spanOf(parser.getEvent());
      Yaml document = node(0).node();
      parser.getEvent();
      if (!document.isNull()) {
        if (!root.isNull()) {
          throw new FatalYamlError(
              FatalYamlError.invalid(start, "a second YAML document begins here")
                  .withHint("a file holds one document"));
        }
        root = document;
      }
    }
    return root;
  }

  private Measured node(int depth) {
    NodeEvent event = (NodeEvent) parser.getEvent();
    if (event instanceof AliasEvent) {
      return alias(event, depth);
    }
    checkDepth(depth, event);
    if (++writtenValues > VALUES.most()) {
      throw FatalYamlError.tooLarge(
          spanOf(event), "this file has " + VALUES.moreThan("keys and values"));
    }
    Measured node =
        event instanceof ScalarEvent scalar
            ? new Measured(
                scalar(scalar), 1L + scalar.getValue().length() / CHARACTERS_PER_VALUE, 0)
            : collection((CollectionStartEvent) event, depth);
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), node);
    }
    return node;
  }

  private Measured alias(NodeEvent event, int depth) {
    String name = event.getAnchor();
    Measured target = anchors.get(name);
    if (target == null) {
      throw new FatalYamlError(
          FatalYamlError.invalid(
                  spanOf(event), "no anchor named '" + name + "' is complete before this alias")
              .withHint("an anchor must stand earlier in the same file")
              .suggestClosest(name, new TreeSet<>(anchors.keySet())));
    }
    checkDepth(depth + target.levels(), event);
    aliasedValues += target.values();
    if (aliasedValues > VALUES.most()) {
      throw FatalYamlError.tooLarge(
          spanOf(event), "this file's aliases stand for " + VALUES.moreThan("values"));
    }
    return target;
  }

  private void checkDepth(int depth, Event event) {
    if (depth > DEEPEST) {
      throw FatalYamlError.tooLarge(
          spanOf(event), "values are nested more than " + DEEPEST + " levels deep");
    }
  }

  private Measured collection(CollectionStartEvent start, int depth) {
    boolean sequence = start.is(Event.ID.SequenceStart);
    String tag = start.getTag();
    if (tag != null && !tag.equals(STANDARD_TAG + (sequence ? "seq" : "map"))) {
      // What the tag was meant to make of it is unknown, so anything said of it would be noise.
      throw new FatalYamlError(unsupported(tag, start));
    }
    List<Yaml> children = new ArrayList<>();
    long values = 1;
    int levels = 0;
    while (!parser.checkEvent(sequence ? Event.ID.SequenceEnd : Event.ID.MappingEnd)) {
      Measured child = node(depth + 1);
      children.add(child.node());
      values += child.values();
      levels = Math.max(levels, child.levels() + 1);
    }
    Span span = source.between(start.getStartMark(), parser.getEvent().getEndMark());
    return new Measured(
        sequence ? new Yaml.Sequence(List.copyOf(children), span) : mapping(children, span),
        values,
        levels);
  }

  private Yaml mapping(List<Yaml> keysAndValues, Span span) {
    Map<String, Yaml.Entry> merged = new LinkedHashMap<>();
    Map<String, Yaml.Entry> own = new LinkedHashMap<>(keysAndValues.size());
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      if (!(keysAndValues.get(i) instanceof Yaml.Scalar key)) {
        throw new FatalYamlError(
            FatalYamlError.invalid(keysAndValues.get(i).span(), "a key cannot be a list or a dict")
                .withHint("text that begins with '{' or '[' needs quotes"));
      }
      Yaml.Entry entry = new Yaml.Entry(key, keysAndValues.get(i + 1));
      if (entry.name().equals("<<")) {
        merge(entry.value(), merged);
        continue;
      }
      Yaml.Entry earlier = own.put(entry.name(), entry);
      if (earlier != null) {
        report.add(
            Diagnostic.warning(
                    "repeated-key", entry.span(), "'" + entry.name() + "' is written twice")
                .withHint("this hides the one on line " + earlier.span().line()));
      }
    }
    if (merged.isEmpty()) {
      return new Yaml.Mapping(own, span);
    }
    merged.putAll(own);
    return new Yaml.Mapping(merged, span);
  }

  private static void merge(Yaml maps, Map<String, Yaml.Entry> into) {
    List<Yaml> all = maps instanceof Yaml.Sequence ? maps.items() : List.of(maps);
    for (int i = all.size() - 1; i >= 0; i--) {
      Yaml map = all.get(i);
      if (!(map instanceof Yaml.Mapping)) {
        throw new FatalYamlError(
            FatalYamlError.invalid(
                map.span(), "'<<' merges dicts, not " + MessageText.a(map.kind())));
      }
      into.putAll(map.byName());
    }
  }

  private Yaml scalar(ScalarEvent event) {
    String text = slashes.restore(event.getValue(), event.isDQuoted());
    Span span = spanOf(event);
    if (event.getTag() != null) {
      return new Yaml.Scalar(tagged(event, text), span);
    } else if (!event.isPlain()) {
      return new Yaml.Scalar(Value.of(text), span);
    }
    Yaml.Scalar scalar = new Yaml.Scalar(version.resolve(text), span, Optional.of(text));
    SurprisingNumbers.check(scalar, version, report);
    return scalar;
  }

  private Value tagged(ScalarEvent event, String text) {
    Value plain = version.resolve(text);
    String tag = event.getTag().replace(STANDARD_TAG, "!!");
    String kind =
        switch (tag) {
          case "!!int" -> "integer";
          case "!!bool" -> "boolean";
          case "!!float" -> "float";
          case "!!null" -> "null";
          case "!", "!!str", "!!binary", "!!timestamp" -> "string";
          default -> {
            report.add(unsupported(tag, event));
            yield "string";
          }
        };
    if (kind.equals("string")) {
      return Value.of(text);
    }
    if (kind.equals("float") && plain instanceof Value.Int whole) {
      return Value.of(whole.value().doubleValue());
    }
    if (!plain.kind().equals(kind)) {
      report.add(
          FatalYamlError.invalid(
              spanOf(event), "this is not " + MessageText.a(kind) + ", as its tag says"));
    }
    return plain;
  }

  private Diagnostic unsupported(String tag, Event event) {
    return FatalYamlError.invalid(
            spanOf(event), "the tag " + tag.replace(STANDARD_TAG, "!!") + " is not supported")
        .withHint("text that begins with '!' needs quotes");
  }

  private Span spanOf(Event event) {
    return source.between(event.getStartMark(), event.getEndMark());
  }
}
