package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.tosca.load.TypeNames;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Every type, with its inheritance resolved. */
public final class TypeRegistry {
  private final TypeNames names;
  private final Map<TypeSection, Map<String, ToscaType>> bySection =
      new EnumMap<>(TypeSection.class);

  TypeRegistry(TypeNames names) {
    this.names = names;
  }

  void add(TypeSection section, ToscaType type) {
    bySection.computeIfAbsent(section, any -> new HashMap<>()).put(type.name(), type);
  }

  /** By its full name or a shorthand. */
  public Optional<ToscaType> find(TypeSection section, Yaml reference) {
    return reference.text().flatMap(written -> find(section, written));
  }

  public Optional<ToscaType> find(TypeSection section, String written) {
    return names.find(section, written, "").map(bySection.getOrDefault(section, Map.of())::get);
  }

  public Collection<String> names(TypeSection section) {
    return names.spellings(section);
  }
}
