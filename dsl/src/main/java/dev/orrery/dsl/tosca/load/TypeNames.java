package dev.orrery.dsl.tosca.load;

import dev.orrery.dsl.schema.MeasuredTypes;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.tosca.syntax.TypeSection;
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
public final class TypeNames {
  public static final List<String> PRIMITIVES =
      Stream.concat(
              Stream.of("string", "integer", "float", "boolean", "range", "list", "map", "null"),
              MeasuredTypes.NAMES.stream())
          .toList();

  private final Map<TypeSection, Map<String, String>> fullNames = new EnumMap<>(TypeSection.class);
  private final Map<TypeSection, Set<String>> defined = new EnumMap<>(TypeSection.class);

  public TypeNames(List<TemplateLoader.Document> documents, ToscaVersion version) {
    for (TypeSection section : TypeSection.values()) {
      Set<String> names = new LinkedHashSet<>(section == TypeSection.DATA ? PRIMITIVES : List.of());
      for (TemplateLoader.Document each : documents) {
        each.root().get(section.key).names().forEach(name -> names.add(each.prefix() + name));
      }
      Map<String, String> spellings = new HashMap<>();
      for (String name : documents.get(documents.size() - 1).root().get(section.key).names()) {
        // Storage types have a name from 1.0, and one from later. They share their shorthand.
        boolean isPreferred = name.contains(".Storage.") != (version == ToscaVersion.V1_0);
        for (String shorthand : shorthands(section, name)) {
          for (String spelling : List.of(shorthand, "tosca:" + shorthand)) {
            spellings.merge(spelling, name, (earlier, later) -> isPreferred ? later : earlier);
          }
        }
      }
      names.forEach(name -> spellings.put(name, name));
      fullNames.put(section, spellings);
      defined.put(section, names);
    }
  }

  private static List<String> shorthands(TypeSection section, String name) {
    if (!name.startsWith(section.prefix)) {
      return List.of(name.replace("aria.", "aria:"));
    }
    String rest = name.substring(section.prefix.length());
    return List.of(rest, rest.replaceFirst("^([a-z]+\\.)+|^(Storage|Implementation)\\.", ""));
  }

  /** As a file with this prefix means it: its own types come first. */
  public Optional<String> find(TypeSection section, String written, String prefix) {
    Map<String, String> names = fullNames.getOrDefault(section, Map.of());
    for (String scope = prefix; !scope.isEmpty(); scope = scope.replaceFirst("[^:]*:$", "")) {
      if (names.containsKey(scope + written)) {
        return Optional.of(scope + written);
      }
    }
    return Optional.ofNullable(names.get(written));
  }

  /** The names and shorthands, for suggestions. */
  public Collection<String> spellings(TypeSection section) {
    return Stream.concat(
            defined.getOrDefault(section, Set.of()).stream(),
            fullNames.getOrDefault(section, Map.of()).keySet().stream().sorted())
        .distinct()
        .toList();
  }
}
