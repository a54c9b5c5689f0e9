package dev.orrery.dsl.tosca;

import dev.orrery.dsl.grammar.DependencyOrder;
import dev.orrery.dsl.library.Library;
import dev.orrery.dsl.report.Spelling;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives each type what it inherits, and checks that what it redefines only narrows. */
final class Inheritance {
  private static final List<String> ADMITTED =
      List.of("valid_source_types", "valid_target_types", "members", "targets");

  private final Types types;
  private final Mistakes mistakes;

  /** Checks that need every data type, some of which refer to each other. */
  private final List<Consumer<Values>> later = new ArrayList<>();

  private Inheritance(Types types, Mistakes mistakes) {
    this.types = types;
    this.mistakes = mistakes;
  }

  static Types resolve(Yaml template, TypeNames names, Mistakes mistakes) {
    Inheritance inheritance = new Inheritance(new Types(names), mistakes);
    for (Section section : Section.values()) {
      Yaml all = template.get(section.key);
      Function<Yaml.Entry, Yaml> parent = entry -> parentOf(section, entry);
      for (Yaml.Entry entry :
          DependencyOrder.of(
              all,
              each -> List.of(parent.apply(each)),
              circle -> DependencyOrder.cycle("types derive from each other", circle),
              mistakes.report())) {
        inheritance.types.add(section, inheritance.derive(section, entry, parent.apply(entry)));
      }
    }
    Values values = new Values(inheritance.types, mistakes);
    inheritance.later.forEach(check -> check.accept(values));
    return inheritance.types;
  }

  private static Yaml parentOf(Section section, Yaml.Entry type) {
    Yaml root =
        type.name().equals(section.root())
            ? Yaml.nothing(type.span())
            : Nodes.text(section.root(), type.span());
    // Some write a data type's primitive as its "type".
    return Nodes.or(type.get("type"), Nodes.or(type.get("derived_from"), root));
  }

  private Type derive(Section section, Yaml.Entry entry, Yaml parentName) {
    Type parent = types.find(section, parentName).orElse(Type.NOTHING);
    Yaml own = entry.value();
    List<String> hierarchy =
        Stream.concat(parent.hierarchy().stream(), Stream.of(entry.name())).toList();
    Map<String, Type.Interface> interfaces =
        section == Section.INTERFACE
            ? Map.of(
                "",
                extended(
                    parent.interfaces().getOrDefault("", Type.Interface.NOTHING), hierarchy, own))
            : interfaces(parent, own.get("interfaces"));
    Map<String, Yaml> artifacts = new LinkedHashMap<>(parent.artifacts());
    own.get("artifacts")
        .entries()
        .forEach(artifact -> artifacts.put(artifact.name(), artifact.value()));
    Type type =
        new Type(
            hierarchy,
            section == Section.DATA ? primitive(entry, parent, parentName) : Optional.empty(),
            fields(parent.properties(), own.get("properties"), true),
            fields(parent.attributes(), own.get("attributes"), true),
            capabilities(parent, own.get("capabilities")),
            requirements(parent, own.get("requirements")),
            interfaces,
            artifacts,
            parent.admits());
    return ADMITTED.stream().map(own::get).reduce(type, Type::admitting, (first, second) -> second);
  }

  private Optional<Field> primitive(Yaml.Entry entry, Type parent, Yaml parentName) {
    Optional<Field> primitive =
        parentName
            .text()
            .filter(TypeNames.PRIMITIVES::contains)
            .map(name -> Field.ofType(name, entry.span()))
            .or(parent::primitive)
            .map(
                base ->
                    base.refined(
                        entry
                            .value()
                            .with(Yaml.Entry.of("type", entry.span(), Yaml.nothing(entry.span()))),
                        entry.span()));
    if (primitive.isPresent() && !entry.get("properties").names().isEmpty()) {
      mistakes.error(
          "invalid-type",
          entry.span(),
          "'%s' derives from a primitive type, so it cannot have properties",
          entry.name());
    } else if (primitive.isEmpty() && !entry.get("constraints").isNull()) {
      mistakes.error(
          "invalid-type",
          entry.span(),
          "'%s' derives from no primitive type, so it cannot have constraints",
          entry.name());
    }
    primitive.ifPresent(
        field ->
            later.add(values -> values.checkDefinition(field, "the type '" + entry.name() + "'")));
    return primitive;
  }

  private Map<String, Field> fields(
      Map<String, Field> inherited, Yaml definitions, boolean needsType) {
    Map<String, Field> all = new LinkedHashMap<>(inherited);
    for (Yaml.Entry entry : definitions.entries()) {
      Optional<Field> before = Optional.ofNullable(inherited.get(entry.name()));
      Field field = before.orElse(Field.any(entry.span())).refined(entry.value(), entry.span());
      if (field.type().isEmpty()
          && !entry.value().names().contains("type")
          && (needsType || field.value().isEmpty())) {
        reportMissingType(entry);
      }
      before
          .flatMap(Field::type)
          .ifPresent(wider -> later.add(values -> values.checkNarrowing(entry, wider)));
      if (!Library.holds(entry.span())) {
        later.add(values -> values.checkDefinition(field, "'" + entry.name() + "'"));
      }
      all.put(entry.name(), field);
    }
    return all;
  }

  private Map<String, Type.Capability> capabilities(Type parent, Yaml definitions) {
    Map<String, Type.Capability> all = new LinkedHashMap<>(parent.capabilities());
    for (Yaml.Entry entry : definitions.entries()) {
      Optional<Type.Capability> before = Optional.ofNullable(all.get(entry.name()));
      Optional<Type> stated = types.find(Section.CAPABILITY, entry.get("type"));
      if (before.isEmpty() && !entry.value().names().contains("type")) {
        reportMissingType(entry);
      }
      // The normative types are those of several versions at once, so a wider one may be meant.
      if (before.isPresent() && stated.isPresent() && !Library.holds(before.get().span())) {
        requireNarrower(entry, stated.get().hierarchy(), before.get().type().name());
      }
      Type base =
          stated
              .map(type -> before.map(each -> keeping(each.type(), type)).orElse(type))
              .or(() -> before.map(Type.Capability::type))
              .orElse(Type.NOTHING);
      Type refined =
          base.withValues(
                  fields(base.properties(), entry.get("properties"), true),
                  fields(base.attributes(), entry.get("attributes"), true))
              .admitting(entry.get("valid_source_types"));
      Occurrences occurrences =
          Occurrences.of(entry.get("occurrences"))
              .or(() -> before.map(Type.Capability::occurrences))
              .orElse(Occurrences.ANY);
      all.put(entry.name(), new Type.Capability(entry.span(), refined, occurrences));
    }
    return all;
  }

  /** The stated type of a capability, with what the parent's definition made of its fields. */
  private static Type keeping(Type inherited, Type stated) {
    boolean isRefined =
        Stream.of(inherited.properties(), inherited.attributes())
            .flatMap(each -> each.values().stream())
            .anyMatch(field -> !Library.holds(field.span()));
    return isRefined && inherited.name().equals(stated.name()) ? inherited : stated;
  }

  private Map<String, Type.Requirement> requirements(Type parent, Yaml definitions) {
    Map<String, Type.Requirement> all = new LinkedHashMap<>(parent.requirements());
    for (Yaml.Entry entry : Nodes.listed(definitions)) {
      Optional<Type.Requirement> before = Optional.ofNullable(all.get(entry.name()));
      if (before.isEmpty() && !entry.value().names().contains("capability")) {
        mistakes.error(
            "missing-key", entry.span(), "'%s' needs the key 'capability'", entry.name());
      }
      Yaml relationship = entry.get("relationship");
      all.put(
          entry.name(),
          new Type.Requirement(
              entry.span(),
              entry.get("capability").text().or(() -> before.flatMap(Type.Requirement::capability)),
              entry.get("node").text(),
              types
                  .find(Section.RELATIONSHIP, relationship.get("type"))
                  .map(
                      type ->
                          type.withParts(
                              Map.of(),
                              interfaces(type, relationship.get("interfaces")),
                              Map.of())),
              Occurrences.of(entry.get("occurrences")).orElse(Occurrences.ONE)));
    }
    return all;
  }

  private Map<String, Type.Interface> interfaces(Type parent, Yaml definitions) {
    Map<String, Type.Interface> all = new LinkedHashMap<>(parent.interfaces());
    for (Yaml.Entry entry : definitions.entries()) {
      String name = parent.interfaceNamed(entry.name()).orElse(entry.name());
      Type.Interface before = all.getOrDefault(name, Type.Interface.NOTHING);
      Type.Interface stated =
          types
              .find(Section.INTERFACE, entry.get("type"))
              .or(() -> types.find(Section.INTERFACE, name).filter(any -> !all.containsKey(name)))
              .map(type -> type.interfaces().get(""))
              .orElse(before);
      if (stated.equals(Type.Interface.NOTHING) && entry.value().names().isEmpty()) {
        reportMissingType(entry);
      } else if (!before.hierarchy().isEmpty()) {
        requireNarrower(
            entry, stated.hierarchy(), before.hierarchy().get(before.hierarchy().size() - 1));
      }
      Type.Interface base = joined(stated, before);
      if (base.equals(Type.Interface.NOTHING)
          && !entry.value().names().contains("type")
          && Spelling.slipFrom(name, parent.interfaces().keySet()).isPresent()) {
        mistakes.lacks("the type", "interface", entry.key(), parent.interfaces().keySet());
      }
      requireOperations(entry, base);
      all.put(name, extended(base, stated.hierarchy(), entry.value()));
    }
    return all;
  }

  /**
   * Nothing would ever run an operation that Standard or Configure does not have. Any other
   * interface may gain operations, unless one is a slip for an operation that it has.
   */
  private void requireOperations(Yaml.Entry definition, Type.Interface base) {
    Set<String> known = base.operations().keySet();
    Yaml given = definition.get("operations");
    boolean closed =
        !base.hierarchy().isEmpty()
            && Lifecycle.INTERFACES.contains(base.hierarchy().get(base.hierarchy().size() - 1));
    List<String> unwritten = known.stream().filter(name -> !given.names().contains(name)).toList();
    given.entries().stream()
        .filter(entry -> !known.contains(entry.name()))
        .filter(entry -> closed || Spelling.slipFrom(entry.name(), unwritten).isPresent())
        .forEach(
            entry ->
                mistakes.lacks(
                    "the interface '" + definition.name() + "'", "operation", entry.key(), known));
  }

  /** What the parent has made of an interface wins over what its type says, unless that is more. */
  private static Type.Interface joined(Type.Interface ofType, Type.Interface inherited) {
    Map<String, Field> inputs = new LinkedHashMap<>(ofType.inputs());
    inputs.putAll(inherited.inputs());
    Map<String, Type.Operation> operations = new LinkedHashMap<>(ofType.operations());
    inherited
        .operations()
        .forEach(
            (name, operation) ->
                operations.merge(
                    name,
                    operation,
                    (typed, own) -> {
                      Map<String, Field> both = new LinkedHashMap<>(typed.inputs());
                      both.putAll(own.inputs());
                      return new Type.Operation(
                          both,
                          Nodes.or(own.implementation(), typed.implementation()),
                          Nodes.merged(typed.outputs(), own.outputs()));
                    }));
    return new Type.Interface(ofType.hierarchy(), inputs, operations);
  }

  private Type.Interface extended(Type.Interface base, List<String> hierarchy, Yaml definition) {
    Map<String, Type.Operation> operations = new LinkedHashMap<>(base.operations());
    for (Yaml.Entry entry : definition.get("operations").entries()) {
      Yaml nothing = Yaml.nothing(entry.span());
      Type.Operation before =
          operations.getOrDefault(entry.name(), new Type.Operation(Map.of(), nothing, nothing));
      operations.put(
          entry.name(),
          new Type.Operation(
              fields(before.inputs(), entry.get("inputs"), false),
              Nodes.or(entry.get("implementation"), before.implementation()),
              Nodes.merged(before.outputs(), entry.get("outputs"))));
    }
    Notifications.warnOf(definition, mistakes);
    return new Type.Interface(
        hierarchy, fields(base.inputs(), definition.get("inputs"), false), operations);
  }

  private void reportMissingType(Yaml.Entry entry) {
    mistakes.error(
        "missing-key",
        entry.span(),
        "'%s' needs the key 'type', since it inherits none",
        entry.name());
  }

  private void requireNarrower(Yaml.Entry entry, List<String> hierarchy, String inherited) {
    if (!hierarchy.contains(inherited) && !inherited.isEmpty()) {
      mistakes.error(
          "invalid-override",
          entry.get("type").span(),
          "'%s' inherits the type %s, and this one does not derive from it",
          entry.name(),
          inherited);
    }
  }
}
