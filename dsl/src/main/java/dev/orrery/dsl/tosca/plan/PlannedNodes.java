package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.CallFinder;
import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.Occurrences;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.RequirementMatch;
import dev.orrery.dsl.tosca.template.RequirementMatcher;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the plan's nodes of the node templates. */
record PlannedNodes(
    RequirementMatcher matcher,
    FunctionTranslator functions,
    OperationMapper mapper,
    Collection<EntityTemplate> policies,
    DiagnosticReport report) {
  private static final String LEAST = "min_instances";
  private static final String MOST = "max_instances";
  private static final String INITIAL = "default_instances";

  /** The properties in the plan, and the attributes whose first values an install stores. */
  private record NodeValues(Map<String, Expression> properties, Map<String, Expression> stored) {}

  Node of(EntityTemplate node) {
    FunctionScope scope = FunctionScope.in(node);

    List<RequirementMatch> matches = matcher.of(node.name());
    NodeValues own = valuesOf(node.type(), scope, "the node '" + node.name() + "'");
    node.type()
        .capabilities()
        .forEach((name, each) -> nest(FunctionEntity.keyOf(name), each.type(), scope, own));
    for (RequirementMatch match : matches) {
      nest(match.key(), match.relationship(), scope.along(match, false), own);
    }

    Map<String, Operation> operations = new LinkedHashMap<>();
    if (!own.stored().isEmpty()) {
      operations.put(
          InterfaceOperation.LIFECYCLE + "precreate",
          Operation.central(PluginPolicies.OWN, "set_attributes", own.stored(), Optional.empty()));
    }
    operations.putAll(mapper.of(node.type(), scope, false));
    mapper.files().warnOfUndeployed(node);
    Optional<RequirementMatch> hosting =
        matches.stream().filter(RequirementMatch::isHosting).findFirst();
    return new Node(
        node.name(),
        node.type().name(),
        node.type().hierarchy(),
        mapper.hosts().machineOf(node).map(EntityTemplate::name),
        own.properties(),
        operations,
        matches.stream().map(match -> relationship(match, scope, hosting)).toList(),
        scaling(node));
  }

  /** The values of a capability or a relationship stand under one key of their node's. */
  private void nest(String key, ToscaType part, FunctionScope scope, NodeValues into) {
    String owner = "%s of the node '%s'".formatted(key, scope.node().orElseThrow().name());
    NodeValues inner = valuesOf(part, scope, owner);
    if (!inner.properties().isEmpty()) {
      into.properties().put(key, Expression.dict(inner.properties()));
    }
    if (!inner.stored().isEmpty()) {
      into.stored().put(key, Expression.dict(inner.stored()));
    }
  }

  private NodeValues valuesOf(ToscaType type, FunctionScope scope, String owner) {
    Map<String, Expression> attributes = functions.of(type.attributes(), scope, "attribute", owner);
    Map<String, Expression> properties = functions.of(type.properties(), scope, "property", owner);
    // A function reads a property where there is no runtime property, so defaults stand here too.
    attributes.forEach(properties::putIfAbsent);
    attributes.values().removeIf(PlannedNodes::needsRuntime);
    return new NodeValues(properties, attributes);
  }

  /** Such an attribute is not stored, and so follows what it reads. */
  private static boolean needsRuntime(Expression value) {
    List<Expression.Call> calls = new ArrayList<>();
    CallFinder.in(value, calls::add);
    return calls.stream().anyMatch(call -> call.function().needsRuntime());
  }

  private Relationship relationship(
      RequirementMatch match, FunctionScope source, Optional<RequirementMatch> hosting) {
    FunctionScope scope = source.along(match, true);
    boolean contains = hosting.equals(Optional.of(match));
    Map<String, Expression> properties =
        new LinkedHashMap<>(functions.unchecked(match.relationship().properties(), scope));
    // ARIA links each source instance to one target instance.
    properties.putIfAbsent("connection_type", Expression.text("all_to_one"));
    return new Relationship(
        match.relationship().name(),
        match.relationship().hierarchy(),
        contains ? Relationship.Kind.CONTAINED_IN : Relationship.Kind.CONNECTION,
        match.target().name(),
        properties,
        mapper.of(match.relationship(), scope, false),
        mapper.of(match.relationship(), scope, true),
        InterfaceOperation.TARGET_FIRST);
  }

  private Scaling scaling(EntityTemplate node) {
    Optional<Occurrences> range = Occurrences.of(node.own().get("occurrences"));
    if (range.isPresent()) {
      Expression least = count(range.get().least());
      Yaml count = node.own().get("instance_count");
      return new Scaling(
          count.isNull() ? least : functions.of(count, FunctionScope.in(node)),
          least,
          count(range.get().most() == Occurrences.ANY.most() ? -1 : range.get().most()));
    }
    Optional<ToscaType> capability =
        node.type().capabilities().values().stream()
            .map(ToscaType.Capability::type)
            .filter(type -> type.is("tosca.capabilities.Scalable"))
            .findFirst();
    // Every Compute has the capability, which outranks a policy only if someone has given it
    // values.
    Optional<EntityTemplate> policy =
        policies.stream()
            .filter(each -> each.type().is("aria.Scaling"))
            .filter(each -> YamlNodes.texts(each.own().get("targets")).contains(node.name()))
            .findFirst();
    if (policy.isPresent() && capability.filter(PlannedNodes::hasOwnValues).isEmpty()) {
      return scaling(policy.get().type(), node, FunctionScope.TOPOLOGY);
    }
    return capability
        .map(type -> scaling(type, node, FunctionScope.in(node)))
        .orElse(Scaling.SINGLE);
  }

  private static boolean hasOwnValues(ToscaType capability) {
    return capability.properties().values().stream()
        .flatMap(field -> field.given().stream())
        .anyMatch(value -> !BuiltInLibrary.holds(value.span()));
  }

  private Scaling scaling(ToscaType counts, EntityTemplate node, FunctionScope scope) {
    Map<String, Expression> given = functions.unchecked(counts.properties(), scope);
    Expression least = given.getOrDefault(LEAST, count(0));
    Scaling scaling =
        new Scaling(given.getOrDefault(INITIAL, least), least, given.getOrDefault(MOST, count(-1)));
    boolean isLiteral =
        Stream.of(scaling.defaultInstances(), least, scaling.maxInstances())
            .allMatch(each -> each.asWritten() instanceof Value.Int);
    if (isLiteral
        && (scaling.nearestAllowed(scaling.initial()) != scaling.initial()
            || scaling.least() > scaling.most().orElse(Integer.MAX_VALUE))) {
      report.error(
          "invalid-count",
          node.span(),
          "'%s' begins with %d instances, and may have %d to %s (%s and %s)",
          node.name(),
          scaling.initial(),
          scaling.least(),
          scaling.most().map(String::valueOf).orElse("any number"),
          LEAST,
          MOST);
    }
    return scaling;
  }

  private static Expression count(int count) {
    return Expression.of(Value.of(count));
  }
}
