package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes and takes apart located YAML. */
public final class YamlNodes {
  private YamlNodes() {}

  public static Yaml text(String text, Span span) {
    return new Yaml.Scalar(Value.of(text), span);
  }

  /** A dict of one key, at its value's place. */
  public static Yaml under(String key, Yaml value) {
    return Yaml.Mapping.of(List.of(Yaml.Entry.of(key, value.span(), value)), value.span());
  }

  /** The entries of a list of one-key dicts. */
  public static List<Yaml.Entry> listed(Yaml list) {
    return list.items().stream().flatMap(item -> item.entries().stream()).toList();
  }

  public static List<String> texts(Yaml list) {
    return list.items().stream().flatMap(item -> item.text().stream()).toList();
  }

  public static Yaml or(Yaml first, Yaml second) {
    return first.isNull() ? second : first;
  }

  /** The entries of both, of which the second's win. Dicts in both are merged alike. */
  public static Yaml merged(Yaml under, Yaml over) {
    if (!(under instanceof Yaml.Mapping && over instanceof Yaml.Mapping)) {
      return or(over, under);
    }
    Map<String, Yaml.Entry> all = new LinkedHashMap<>(under.byName());
    for (Yaml.Entry entry : over.entries()) {
      all.put(entry.name(), entry.withValue(merged(under.get(entry.name()), entry.value())));
    }
    return new Yaml.Mapping(all, over.span());
  }

  /** The same node, with all its parts at one place. */
  public static Yaml moved(Yaml node, Span span) {
    if (node instanceof Yaml.Scalar scalar) {
      return new Yaml.Scalar(scalar.value(), span);
    }
    return node instanceof Yaml.Sequence
        ? new Yaml.Sequence(node.items().stream().map(item -> moved(item, span)).toList(), span)
        : Yaml.Mapping.of(
            node.entries().stream()
                .map(entry -> Yaml.Entry.of(entry.name(), span, moved(entry.value(), span)))
                .toList(),
            span);
  }

  /** The node and all that is in it. */
  public static Stream<Yaml> within(Yaml node) {
    return Stream.concat(
        Stream.of(node),
        Stream.concat(node.items().stream(), node.entries().stream().map(Yaml.Entry::value))
            .flatMap(YamlNodes::within));
  }
}
