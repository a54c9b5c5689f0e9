package dev.orrery.dsl.tosca;

import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Every type, with its inheritance resolved. */
final class Types {
  private final TypeNames names;
  private final Map<Section, Map<String, Type>> bySection = new EnumMap<>(Section.class);

  Types(TypeNames names) {
    this.names = names;
  }

  void add(Section section, Type type) {
    bySection.computeIfAbsent(section, any -> new HashMap<>()).put(type.name(), type);
  }

  /** By its full name or a shorthand. */
  Optional<Type> find(Section section, Yaml reference) {
    return reference.text().flatMap(written -> find(section, written));
  }

  Optional<Type> find(Section section, String written) {
    return names.find(section, written, "").map(bySection.getOrDefault(section, Map.of())::get);
  }

  Collection<String> names(Section section) {
    return names.spellings(section);
  }
}
