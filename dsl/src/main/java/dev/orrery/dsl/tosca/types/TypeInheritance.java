package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.SpellingSuggestions;
import dev.orrery.dsl.tosca.load.TypeNames;
import dev.orrery.dsl.tosca.syntax.Occurrences;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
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
public final class TypeInheritance {
  private static final List<String> ADMITTED =
      List.of("valid_source_types", "valid_target_types", "members", "targets");
  private static final List<String> LIFECYCLE_INTERFACES =
      List.of(
          "tosca.interfaces.node.lifecycle.Standard", "tosca.interfaces.relationship.Configure");

  private final TypeRegistry types;
  private final DiagnosticReport report;

  /** Checks that need every data type, some of which refer to each other. */
  private final List<Consumer<ValueCheck>> later = new ArrayList<>();

  private TypeInheritance(TypeRegistry types, DiagnosticReport report) {
    this.types = types;
    this.report = report;
  }

  public static TypeRegistry resolve(Yaml template, TypeNames names, DiagnosticReport report) {
    TypeInheritance inheritance = new TypeInheritance(new TypeRegistry(names), report);
    for (TypeSection section : TypeSection.values()) {
      Yaml all = template.get(section.key);
      Function<Yaml.Entry, Yaml> parent = entry -> parentOf(section, entry);
      for (Yaml.Entry entry :
          DefinitionOrder.of(
              all, each -> List.of(parent.apply(each)), "types derive from each other", report)) {
        inheritance.types.add(section, inheritance.derive(section, entry, parent.apply(entry)));
      }
    }
    ValueCheck values = new ValueCheck(inheritance.types, report);
    inheritance.later.forEach(check -> check.accept(values));
    return inheritance.types;
  }

  private static Yaml parentOf(TypeSection section, Yaml.Entry type) {
    Yaml root =
        type.name().equals(section.root())
            ? Yaml.nothing(type.span())
            : YamlNodes.text(section.root(), type.span());
    // Some write a data type's primitive as its "type".
    return YamlNodes.or(type.get("type"), YamlNodes.or(type.get("derived_from"), root));
  }

  private ToscaType derive(TypeSection section, Yaml.Entry entry, Yaml parentName) {
    ToscaType parent = types.find(section, parentName).orElse(ToscaType.NOTHING);
    Yaml own = entry.value();
    List<String> hierarchy =
        Stream.concat(parent.hierarchy().stream(), Stream.of(entry.name())).toList();
    Map<String, ToscaType.Interface> interfaces =
        section == TypeSection.INTERFACE
            ? Map.of("", extended(parent.ownInterface(), hierarchy, own))
            : interfaces(parent, own.get("interfaces"));
    Map<String, Yaml> artifacts = new LinkedHashMap<>(parent.artifacts());
    own.get("artifacts")
        .entries()
        .forEach(artifact -> artifacts.put(artifact.name(), artifact.value()));
    List<String> admits = parent.admits();
    for (String key : ADMITTED) {
      admits = own.get(key).given().map(YamlNodes::texts).orElse(admits);
    }
    return new ToscaType(
        hierarchy,
        section == TypeSection.DATA ? primitive(entry, parent, parentName) : Optional.empty(),
        fields(parent.properties(), own.get("properties"), true),
        fields(parent.attributes(), own.get("attributes"), true),
        capabilities(parent, own.get("capabilities")),
        requirements(parent, own.get("requirements")),
        interfaces,
        artifacts,
        admits);
  }

  private Optional<FieldDefinition> primitive(Yaml.Entry entry, ToscaType parent, Yaml parentName) {
    Yaml untyped = entry.value().with("type", Yaml.nothing(entry.span()));
    Optional<String> named = parentName.text().filter(TypeNames.PRIMITIVES::contains);
    var base = named.map(name -> FieldDefinition.ofType(name, entry.span())).or(parent::primitive);
    Optional<FieldDefinition> primitive = base.map(each -> each.refined(untyped, entry.span()));
    if (primitive.isPresent() && !entry.get("properties").names().isEmpty()) {
      report.error(
          "invalid-type",
          entry.span(),
          "'%s' derives from a primitive type, so it cannot have properties",
          entry.name());
    } else if (primitive.isEmpty() && !entry.get("constraints").isNull()) {
      report.error(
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

  private Map<String, FieldDefinition> fields(
      Map<String, FieldDefinition> inherited, Yaml definitions, boolean needsType) {
    Map<String, FieldDefinition> all = new LinkedHashMap<>(inherited);
    for (Yaml.Entry entry : definitions.entries()) {
      Optional<FieldDefinition> before = Optional.ofNullable(inherited.get(entry.name()));
      FieldDefinition field =
          before.orElse(FieldDefinition.any(entry.span())).refined(entry.value(), entry.span());
      if (field.type().isEmpty()
          && !entry.value().names().contains("type")
          && (needsType || field.value().isEmpty())) {
        reportMissingType(entry);
      }
      before
          .flatMap(FieldDefinition::type)
          .ifPresent(wider -> later.add(values -> values.checkNarrowing(entry, wider)));
      if (!BuiltInLibrary.holds(entry.span())) {
        later.add(values -> values.checkDefinition(field, "'" + entry.name() + "'"));
      }
      all.put(entry.name(), field);
    }
    return all;
  }

  private Map<String, ToscaType.Capability> capabilities(ToscaType parent, Yaml definitions) {
    Map<String, ToscaType.Capability> all = new LinkedHashMap<>(parent.capabilities());
    for (Yaml.Entry entry : definitions.entries()) {
      Optional<ToscaType.Capability> before = Optional.ofNullable(all.get(entry.name()));
      Optional<ToscaType> stated = types.find(TypeSection.CAPABILITY, entry.get("type"));
      if (before.isEmpty() && !entry.value().names().contains("type")) {
        reportMissingType(entry);
      }
      // The normative types are those of several versions at once, so a wider one may be meant.
      if (before.isPresent() && stated.isPresent() && !BuiltInLibrary.holds(before.get().span())) {
        requireNarrower(entry, stated.get().hierarchy(), before.get().type().name());
      }
      ToscaType base =
          stated
              .map(type -> before.map(each -> keeping(each.type(), type)).orElse(type))
              .or(() -> before.map(ToscaType.Capability::type))
              .orElse(ToscaType.NOTHING);
      ToscaType refined =
          base.withValues(
                  fields(base.properties(), entry.get("properties"), true),
                  fields(base.attributes(), entry.get("attributes"), true))
              .admitting(entry.get("valid_source_types"));
      Occurrences occurrences =
          Occurrences.of(entry.get("occurrences"))
              .or(() -> before.map(ToscaType.Capability::occurrences))
              .orElse(Occurrences.ANY);
      all.put(entry.name(), new ToscaType.Capability(entry.span(), refined, occurrences));
    }
    return all;
  }

  /** The stated type of a capability, with what the parent's definition made of its fields. */
  private static ToscaType keeping(ToscaType inherited, ToscaType stated) {
    boolean isRefined =
        Stream.of(inherited.properties(), inherited.attributes())
            .flatMap(each -> each.values().stream())
            .anyMatch(field -> !BuiltInLibrary.holds(field.span()));
    return isRefined && inherited.name().equals(stated.name()) ? inherited : stated;
  }

  private Map<String, ToscaType.Requirement> requirements(ToscaType parent, Yaml definitions) {
    Map<String, ToscaType.Requirement> all = new LinkedHashMap<>(parent.requirements());
    for (Yaml.Entry entry : YamlNodes.listed(definitions)) {
      Optional<ToscaType.Requirement> before = Optional.ofNullable(all.get(entry.name()));
      if (before.isEmpty() && !entry.value().names().contains("capability")) {
        report.error("missing-key", entry.span(), "'%s' needs the key 'capability'", entry.name());
      }
      Optional<String> capability =
          entry
              .get("capability")
              .text()
              .or(() -> before.flatMap(ToscaType.Requirement::capability));
      all.put(
          entry.name(),
          new ToscaType.Requirement(
              entry.span(),
              capability,
              entry.get("node").text(),
              relationship(entry.get("relationship")),
              Occurrences.of(entry.get("occurrences")).orElse(Occurrences.ONE)));
    }
    return all;
  }

  private Optional<ToscaType> relationship(Yaml definition) {
    return types
        .find(TypeSection.RELATIONSHIP, definition.get("type"))
        .map(
            type ->
                type.withParts(Map.of(), interfaces(type, definition.get("interfaces")), Map.of()));
  }

  private Map<String, ToscaType.Interface> interfaces(ToscaType parent, Yaml definitions) {
    Map<String, ToscaType.Interface> all = new LinkedHashMap<>(parent.interfaces());
    for (Yaml.Entry entry : definitions.entries()) {
      String name = parent.interfaceNamed(entry.name()).orElse(entry.name());
      ToscaType.Interface before = all.getOrDefault(name, ToscaType.Interface.NOTHING);
      ToscaType.Interface stated =
          types
              .find(TypeSection.INTERFACE, entry.get("type"))
              .or(
                  () ->
                      types.find(TypeSection.INTERFACE, name).filter(any -> !all.containsKey(name)))
              .map(ToscaType::ownInterface)
              .orElse(before);
      if (stated.equals(ToscaType.Interface.NOTHING) && entry.value().names().isEmpty()) {
        reportMissingType(entry);
      } else {
        requireNarrower(entry, stated.hierarchy(), before.type());
      }
      ToscaType.Interface base = joined(stated, before);
      if (base.equals(ToscaType.Interface.NOTHING)
          && !entry.value().names().contains("type")
          && SpellingSuggestions.slipFrom(name, parent.interfaces().keySet()).isPresent()) {
        report.lacks("the type", "interface", entry.key(), parent.interfaces().keySet());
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
  private void requireOperations(Yaml.Entry definition, ToscaType.Interface base) {
    Set<String> known = base.operations().keySet();
    Yaml given = definition.get("operations");
    boolean closed = LIFECYCLE_INTERFACES.contains(base.type());
    List<String> unwritten = known.stream().filter(name -> !given.names().contains(name)).toList();
    for (Yaml.Entry entry : given.entries()) {
      if (!known.contains(entry.name())
          && (closed || SpellingSuggestions.slipFrom(entry.name(), unwritten).isPresent())) {
        report.lacks("the interface '" + definition.name() + "'", "operation", entry.key(), known);
      }
    }
  }

  /** What the parent has made of an interface wins over what its type says, unless that is more. */
  private static ToscaType.Interface joined(
      ToscaType.Interface ofType, ToscaType.Interface inherited) {
    Map<String, FieldDefinition> inputs = new LinkedHashMap<>(ofType.inputs());
    inputs.putAll(inherited.inputs());
    Map<String, ToscaType.Operation> operations = new LinkedHashMap<>(ofType.operations());
    inherited
        .operations()
        .forEach((name, own) -> operations.merge(name, own, TypeInheritance::joined));
    return new ToscaType.Interface(ofType.hierarchy(), inputs, operations);
  }

  private static ToscaType.Operation joined(ToscaType.Operation typed, ToscaType.Operation own) {
    Map<String, FieldDefinition> inputs = new LinkedHashMap<>(typed.inputs());
    inputs.putAll(own.inputs());
    return typed.overridden(inputs, own.implementation(), own.outputs());
  }

  private ToscaType.Interface extended(
      ToscaType.Interface base, List<String> hierarchy, Yaml definition) {
    Map<String, ToscaType.Operation> operations = new LinkedHashMap<>(base.operations());
    for (Yaml.Entry entry : definition.get("operations").entries()) {
      Yaml nothing = Yaml.nothing(entry.span());
      ToscaType.Operation before =
          operations.getOrDefault(
              entry.name(), new ToscaType.Operation(Map.of(), nothing, nothing));
      Map<String, FieldDefinition> inputs = fields(before.inputs(), entry.get("inputs"), false);
      operations.put(
          entry.name(),
          before.overridden(inputs, entry.get("implementation"), entry.get("outputs")));
    }
    warnOfNotifications(definition, report);
    return new ToscaType.Interface(
        hierarchy, fields(base.inputs(), definition.get("inputs"), false), operations);
  }

  /** They are valid, and nothing sends them. */
  public static void warnOfNotifications(Yaml anInterface, DiagnosticReport report) {
    for (Yaml.Entry each : anInterface.get("notifications").entries()) {
      if (!each.get("implementation").isNull()) {
        report.warning(
            "idle-notification",
            each.span(),
            "the notification '%s' will never run: Orrery receives none",
            each.name());
      }
    }
  }

  private void reportMissingType(Yaml.Entry entry) {
    report.error(
        "missing-key",
        entry.span(),
        "'%s' needs the key 'type', since it inherits none",
        entry.name());
  }

  private void requireNarrower(Yaml.Entry entry, List<String> hierarchy, String inherited) {
    if (!hierarchy.contains(inherited) && !inherited.isEmpty()) {
      report.error(
          "invalid-override",
          entry.get("type").span(),
          "'%s' inherits the type %s, and this one does not derive from it",
          entry.name(),
          inherited);
    }
  }
}
