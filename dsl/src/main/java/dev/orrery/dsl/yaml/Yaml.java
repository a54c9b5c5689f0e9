package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A located YAML node. The accessors forgive a node of another kind, which reads as empty, so that
 * a pass can go on after a mistake that an earlier pass has reported.
 */
public sealed interface Yaml extends DiagnosticReport.Reference {

  Value toValue();

  /** The same names as {@link Value#kind()}. */
  String kind();

  static Yaml nothing(Span span) {
    return new Scalar(Value.none(), span);
  }

  /** As {@link Value#display()}. */
  @Override
  default String display() {
    return toValue().display();
  }

  default boolean isText(String text) {
    return text().filter(text::equals).isPresent();
  }

  default boolean isNull() {
    return this instanceof Scalar scalar && scalar.value() instanceof Value.Null;
  }

  /** This node, unless it is null. */
  default Optional<Yaml> given() {
    return isNull() ? Optional.empty() : Optional.of(this);
  }

  default Optional<String> text() {
    return this instanceof Scalar scalar && scalar.value() instanceof Value.Text text
        ? Optional.of(text.value())
        : Optional.empty();
  }

  default Optional<Boolean> bool() {
    return this instanceof Scalar scalar && scalar.value() instanceof Value.Bool bool
        ? Optional.of(bool.value())
        : Optional.empty();
  }

  default List<Yaml> items() {
    return List.of();
  }

  default Map<String, Entry> byName() {
    return Map.of();
  }

  default Collection<Entry> entries() {
    return byName().values();
  }

  default Set<String> names() {
    return byName().keySet();
  }

  /** The value of this key; null, placed at this node, if there is no such key. */
  default Yaml get(String key) {
    Entry entry = byName().get(key);
    return entry == null ? nothing(span()) : entry.value();
  }

  /** This mapping's entries as values; none if it is no mapping. */
  default Value.Dict toDict() {
    return new Value.Dict(readEach(entry -> entry.value().toValue()));
  }

  /** What is read of each entry, by its name and in its order. */
  default <T> Map<String, T> readEach(Function<Entry, T> read) {
    Map<String, T> all = new LinkedHashMap<>();
    for (Entry entry : entries()) {
      all.put(entry.name(), read.apply(entry));
    }
    return all;
  }

  /** A mapping with this node's entries and the given one, which takes its namesake's place. */
  default Yaml with(Entry entry) {
    Map<String, Entry> entries = new LinkedHashMap<>(byName());
    entries.put(entry.name(), entry);
    return new Mapping(entries, span());
  }

  /** The same, with a key that is placed at this node. */
  default Yaml with(String key, Yaml value) {
    return with(Entry.of(key, span(), value));
  }

  /** A mapping with the value of this key changed, if it has the key. */
  default Yaml mapValueAt(String key, UnaryOperator<Yaml> change) {
    Entry entry = byName().get(key);
    return entry == null ? this : with(entry.withValue(change.apply(entry.value())));
  }

  /** A mapping with each of this node's values changed. Any other node stays as it is. */
  default Yaml mapValues(UnaryOperator<Yaml> change) {
    return mapEntries(entry -> entry.withValue(change.apply(entry.value())));
  }

  /** A mapping with each of this node's entries changed. Any other node stays as it is. */
  default Yaml mapEntries(UnaryOperator<Entry> change) {
    return this instanceof Mapping
        ? Mapping.of(entries().stream().map(change).toList(), span())
        : this;
  }

  /** A sequence with each of this node's items changed. Any other node stays as it is. */
  default Yaml mapItems(UnaryOperator<Yaml> change) {
    return this instanceof Sequence
        ? new Sequence(items().stream().map(change).toList(), span())
        : this;
  }

  /** A key and its value. */
  record Entry(Scalar key, Yaml value) {
    public static Entry of(String name, Span span, Yaml value) {
      return new Entry(new Scalar(Value.of(name), span), value);
    }

    /** The key as text: {@code 80} and {@code true} become what JSON makes of such keys. */
    public String name() {
      return key.value().display();
    }

    /** Where the key stands. */
    public Span span() {
      return key.span();
    }

    public Yaml get(String field) {
      return value.get(field);
    }

    public Entry withValue(Yaml other) {
      return new Entry(key, other);
    }
  }

  /**
   * A value that is no list or dict.
   *
   * @param written its text in the file, if that has neither quotes nor a tag
   */
  record Scalar(Value value, Span span, Optional<String> written) implements Yaml {
    public Scalar(Value value, Span span) {
      this(value, span, Optional.empty());
    }

    @Override
    public Value toValue() {
      return value;
    }

    @Override
    public String kind() {
      return value.kind();
    }
  }

  record Sequence(List<Yaml> items, Span span) implements Yaml {
    @Override
    public Value toValue() {
      return new Value.Items(items.stream().map(item -> item.toValue()).toList());
    }

    @Override
    public String kind() {
      return "list";
    }
  }

  record Mapping(Map<String, Entry> byName, Span span) implements Yaml {
    public Mapping {
      byName = Collections.unmodifiableMap(byName);
    }

    public static Mapping of(Collection<Entry> entries, Span span) {
      Map<String, Entry> byName = new LinkedHashMap<>();
      for (Entry entry : entries) {
        byName.put(entry.name(), entry);
      }
      return new Mapping(byName, span);
    }

    @Override
    public Value toValue() {
      return toDict();
    }

    @Override
    public String kind() {
      return "dict";
    }
  }
}
