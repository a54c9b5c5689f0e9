package dev.orrery.dsl.tosca;

import dev.orrery.dsl.schema.Measures;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The full name that each way of writing a type stands for. */
final class TypeNames {
  static final List<String> PRIMITIVES =
      Stream.concat(
              Stream.of("string", "integer", "float", "boolean", "range", "list", "map", "null"),
              Measures.NAMES.stream())
          .toList();

  private final Map<Section, Map<String, String>> fullNames = new EnumMap<>(Section.class);
  private final Map<Section, Set<String>> defined = new EnumMap<>(Section.class);

  TypeNames(List<Documents.Document> documents, Version version) {
    for (Section section : Section.values()) {
      Set<String> names = new LinkedHashSet<>(section == Section.DATA ? PRIMITIVES : List.of());
      documents.forEach(
          each ->
              each.root()
                  .get(section.key)
                  .names()
                  .forEach(name -> names.add(each.prefix() + name)));
      Map<String, String> spellings = new HashMap<>();
      for (String name : documents.get(documents.size() - 1).root().get(section.key).names()) {
        // Storage types have a name from 1.0, and one from later. They share their shorthand.
        boolean isPreferred = name.contains(".Storage.") != (version == Version.V1_0);
        for (String shorthand : shorthands(section, name)) {
          Stream.of(shorthand, "tosca:" + shorthand)
              .forEach(
                  spelling ->
                      spellings.merge(
                          spelling, name, (earlier, later) -> isPreferred ? later : earlier));
        }
      }
      names.forEach(name -> spellings.put(name, name));
      fullNames.put(section, spellings);
      defined.put(section, names);
    }
  }

  private static List<String> shorthands(Section section, String name) {
    if (!name.startsWith(section.prefix)) {
      return List.of(name.replace("aria.", "aria:"));
    }
    String rest = name.substring(section.prefix.length());
    return List.of(rest, rest.replaceFirst("^([a-z]+\\.)+|^(Storage|Implementation)\\.", ""));
  }

  /** As a file with this prefix means it: its own types come first. */
  Optional<String> find(Section section, String written, String prefix) {
    Map<String, String> names = fullNames.getOrDefault(section, Map.of());
    for (String scope = prefix; !scope.isEmpty(); scope = scope.replaceFirst("[^:]*:$", "")) {
      if (names.containsKey(scope + written)) {
        return Optional.of(scope + written);
      }
    }
    return Optional.ofNullable(names.get(written));
  }

  /** The names and shorthands, for suggestions. */
  Collection<String> spellings(Section section) {
    return Stream.concat(
            defined.getOrDefault(section, Set.of()).stream(),
            fullNames.getOrDefault(section, Map.of()).keySet().stream().sorted())
        .distinct()
        .toList();
  }
}
