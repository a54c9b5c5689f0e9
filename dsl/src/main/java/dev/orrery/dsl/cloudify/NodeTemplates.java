package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Joins each node template, and each of its relationships, with its type. */
record NodeTemplates(
    Yaml templates,
    TypeHierarchy types,
    InterfaceMerger interfaces,
    ExpressionReader expressions,
    DiagnosticReport report,
    Set<String> incomplete) {
  private static final String CONTAINED_IN = "cloudify.relationships.contained_in";
  private static final List<String> CONNECTIONS =
      List.of("cloudify.relationships.depends_on", "cloudify.relationships.connected_to");
  private static final String AFTER_OPERATION =
      "cloudify.relationships.depends_on_lifecycle_operation";

  /**
   * The nodes, which have no hosts yet.
   *
   * @param incomplete those with an error that leaves their properties or their container unknown
   */
  record Result(Map<String, Node> nodes, Set<String> incomplete) {}

  static Result resolve(
      Yaml templates,
      TypeHierarchy types,
      InterfaceMerger interfaces,
      ExpressionReader expressions,
      DiagnosticReport report) {
    NodeTemplates pass =
        new NodeTemplates(templates, types, interfaces, expressions, report, new HashSet<>());
    return new Result(templates.readEach(pass::node), pass.incomplete);
  }

  private Node node(Yaml.Entry template) {
    TypeHierarchy.Type type = typeOf(template.get("type"), "node type", 7, types.nodes(), template);
    return new Node(
        template.name(),
        template.get("type").text().orElse(""),
        type.hierarchy(),
        Optional.empty(),
        properties(
            "node '" + template.name() + "'", template.span(), template.get("properties"), type),
        interfaces.ofTemplate(
            template.get("interfaces"), type.operations(), template.span(), TaskResolver.Use.NODE),
        relationships(template),
        new InstanceCountReader(expressions, report).ofNode(template));
  }

  private TypeHierarchy.Type typeOf(
      Yaml reference,
      String what,
      int code,
      Map<String, TypeHierarchy.Type> known,
      Yaml.Entry template) {
    TypeHierarchy.Type type =
        UnknownNameError.check(reference, what, code, known.keySet(), report)
            .map(known::get)
            .orElse(TypeHierarchy.Type.UNKNOWN);
    if (!type.whole()) {
      incomplete.add(template.name());
    }
    return type;
  }

  private Map<String, Expression> properties(
      String owner, Span heading, Yaml given, TypeHierarchy.Type type) {
    return type.whole()
        ? expressions.complete(owner, heading, given, type.properties())
        : expressions.byName(given);
  }

  private List<Relationship> relationships(Yaml.Entry template) {
    List<Relationship> relationships = new ArrayList<>();
    Optional<String> container = Optional.empty();
    for (Yaml written : template.get("relationships").items()) {
      Relationship relationship = relationship(template, written);
      if (relationship.kind() == Relationship.Kind.CONTAINED_IN) {
        container.ifPresent(first -> reportSecondContainer(template, written, first));
        container = container.or(() -> Optional.of(relationship.targetId()));
      }
      if (hasValidTarget(template, written)) {
        relationships.add(relationship);
      } else {
        incomplete.add(template.name());
      }
    }
    return relationships;
  }

  private void reportSecondContainer(Yaml.Entry template, Yaml relationship, String first) {
    String message = "node '%s' is already contained in '%s'".formatted(template.name(), first);
    report.add(
        Diagnostic.error("second-container", relationship.get("type").span(), message)
            .withCode(112)
            .withHint("a node has one container; use depends_on or connected_to here"));
  }

  private Relationship relationship(Yaml.Entry source, Yaml written) {
    TypeHierarchy.Type type =
        typeOf(written.get("type"), "relationship type", 26, types.relationships(), source);
    String typeName = written.get("type").text().orElse("");
    String target = written.get("target").text().orElse("");
    Span heading = written.get("type").span();
    String owner = "the relationship from '" + source.name() + "' to '" + target + "'";
    TaskResolver.Use use = TaskResolver.Use.RELATIONSHIP;
    boolean lacksOperation = typeName.equals(AFTER_OPERATION) && !namesOperation(written, target);
    return new Relationship(
        typeName,
        type.hierarchy(),
        kindOf(type.hierarchy()),
        target,
        lacksOperation ? Map.of() : properties(owner, heading, written.get("properties"), type),
        interfaces.ofTemplate(written.get("source_interfaces"), type.operations(), heading, use),
        interfaces.ofTemplate(
            written.get("target_interfaces"), type.targetOperations(), heading, use),
        List.of());
  }

  private static Relationship.Kind kindOf(List<String> hierarchy) {
    if (hierarchy.contains(CONTAINED_IN)) {
      return Relationship.Kind.CONTAINED_IN;
    }
    return Collections.disjoint(hierarchy, CONNECTIONS)
        ? Relationship.Kind.UNKNOWN
        : Relationship.Kind.CONNECTION;
  }

  private boolean hasValidTarget(Yaml.Entry source, Yaml relationship) {
    Yaml target = relationship.get("target");
    if (target.isText(source.name())) {
      String message = "node '" + source.name() + "' has a relationship to itself";
      report.add(
          Diagnostic.error("self-relationship", target.span(), message)
              .withCode(23)
              .withHint("name another node"));
      return false;
    }
    return UnknownNameError.check(target, "node template", 25, templates.names(), report)
        .isPresent();
  }

  /** Also checks that the target's own template lists the operation. */
  private boolean namesOperation(Yaml relationship, String target) {
    Yaml operation = relationship.get("properties").get("operation");
    if (!operation.toValue().truthy()) {
      String message = "this relationship needs a value for the property 'operation'";
      report.add(
          Diagnostic.error("missing-property", relationship.get("type").span(), message)
              .withCode(215)
              .withHint("name a lifecycle operation of the target, such as create"));
      return false;
    }
    String name = operation.display();
    Set<String> listed =
        templates.get(target).get("interfaces").get("cloudify.interfaces.lifecycle").names();
    if (templates.names().contains(target) && !listed.contains(name)) {
      String message =
          "the template of '%s' does not list the lifecycle operation '%s'".formatted(target, name);
      report.add(
          Diagnostic.error("unlisted-operation", operation.span(), message)
              .withCode(216)
              .withHint("it must stand in the template itself, not only in its type")
              .suggestClosest(name, listed));
    }
    return true;
  }
}
