package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ExpansionLimit;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Resolves data types, each after its parent and the types of its fields. */
final class DataTypes {
  private DataTypes() {}

  /** Returns the reader of all other declarations, which knows these types. */
  static ParameterDeclarations resolve(
      Yaml section, ExpressionReader expressions, DiagnosticReport report) {
    Map<String, Map<String, Parameter>> resolved = new HashMap<>();
    var declarations = new ParameterDeclarations(section.names(), resolved, expressions, report);
    for (Yaml.Entry type :
        DefinitionOrder.of(section, DataTypes::references, "data types use each other", report)) {
      Yaml parent = type.get("derived_from");
      Optional<Map<String, Parameter>> inherited =
          UnknownNameError.check(parent, "data type", 103, section.names(), report)
              .map(resolved::get);
      Map<String, Parameter> fields =
          declarations.properties(type.get("properties"), inherited.orElse(Map.of()));
      if (PrimitiveTypes.NAMES.contains(type.name())) {
        report.add(
            Diagnostic.error(
                    "reserved-name", type.span(), "'" + type.name() + "' is a primitive type")
                .withCode(104)
                .withHint("give the data type another name"));
      } else if (ExpansionLimit.isTooLarge(fields)) {
        report.error(
            "too-large",
            type.span(),
            "written out, the data type '%s' has %s",
            type.name(),
            ExpansionLimit.LIMIT);
      } else if (parent.isNull() || inherited.isPresent()) {
        resolved.put(type.name(), fields);
      }
    }
    return declarations;
  }

  private static List<Yaml> references(Yaml.Entry type) {
    return Stream.concat(
            Stream.of(type.get("derived_from")),
            type.get("properties").entries().stream().map(field -> field.get("type")))
        .filter(reference -> reference.text().filter(PrimitiveTypes.NAMES::contains).isEmpty())
        .toList();
  }
}
