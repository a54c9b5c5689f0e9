package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.Calls;
import dev.orrery.dsl.library.Library;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the plan's nodes of the node templates. */
record PlannedNodes(
    Matching matching,
    Functions functions,
    Implementations implementations,
    Collection<Template> policies,
    Mistakes mistakes) {
  private static final String LEAST = "min_instances";
  private static final String MOST = "max_instances";
  private static final String INITIAL = "default_instances";

  Node of(Template node) {
    Where where = Where.in(node);
    String owner = "the node '" + node.name() + "'";
    List<Match> matches = matching.of(node.name());
    Map<String, Expression> attributes =
        new LinkedHashMap<>(functions.of(node.type().attributes(), where, "attribute", owner));
    // A function reads a property where there is no runtime property, so defaults stand here too.
    Map<String, Expression> properties =
        new LinkedHashMap<>(functions.of(node.type().properties(), where, "property", owner));
    attributes.forEach(properties::putIfAbsent);
    node.type()
        .capabilities()
        .forEach(
            (name, each) -> nest(Entity.keyOf(name), each.type(), where, properties, attributes));
    matches.forEach(
        match ->
            nest(
                match.key(),
                match.relationship(),
                where.along(match, false),
                properties,
                attributes));

    Map<String, Operation> operations = new LinkedHashMap<>();
    attributes.values().removeIf(PlannedNodes::needsRuntime);
    if (!attributes.isEmpty()) {
      operations.put(
          Lifecycle.NODE + "precreate",
          new Operation(
              Plugins.OWN,
              "set_attributes",
              attributes,
              Map.of(),
              Executor.CENTRAL,
              Optional.empty(),
              Optional.empty(),
              Optional.empty(),
              Optional.empty()));
    }
    operations.putAll(implementations.of(node.type(), where, false));
    warnOfUndeployed(node);
    Optional<Match> hosting = matches.stream().filter(Match::isHosting).findFirst();
    return new Node(
        node.name(),
        node.type().name(),
        node.type().hierarchy(),
        implementations.addresses().machineOf(node).map(Template::name),
        properties,
        operations,
        matches.stream()
            .map(
                match ->
                    relationship(
                        match, where.along(match, true), hosting.equals(Optional.of(match))))
            .toList(),
        scaling(node));
  }

  /** The values of a capability or a relationship stand under one key of their node's. */
  private void nest(
      String key,
      Type part,
      Where where,
      Map<String, Expression> properties,
      Map<String, Expression> attributes) {
    String owner = "%s of the node '%s'".formatted(key, where.node().orElseThrow().name());
    Map<String, Expression> own = functions.of(part.attributes(), where, "attribute", owner);
    Map<String, Expression> all =
        new LinkedHashMap<>(functions.of(part.properties(), where, "property", owner));
    own.forEach(all::putIfAbsent);
    own.values().removeIf(PlannedNodes::needsRuntime);
    if (!all.isEmpty()) {
      properties.put(key, Expression.dict(all));
    }
    if (!own.isEmpty()) {
      attributes.put(key, Expression.dict(own));
    }
  }

  /** Such an attribute is not stored, and so follows what it reads. */
  private static boolean needsRuntime(Expression value) {
    List<Expression.Call> calls = new ArrayList<>();
    Calls.in(value, calls::add);
    return calls.stream().anyMatch(call -> call.function().needsRuntime());
  }

  private void warnOfUndeployed(Template node) {
    node.type()
        .artifacts()
        .forEach(
            (name, artifact) -> {
              if (!artifact.get("deploy_path").isNull()
                  && Implementations.firstOperationOf(node).isEmpty()) {
                mistakes.warning(
                    "idle-artifact",
                    artifact.get("deploy_path").span(),
                    "'%s' is not deployed, since '%s' has no create, configure or start",
                    name,
                    node.name());
              }
            });
  }

  private Relationship relationship(Match match, Where where, boolean contains) {
    Map<String, Expression> properties =
        new LinkedHashMap<>(functions.unchecked(match.relationship().properties(), where));
    // ARIA links each source instance to one target instance.
    properties.putIfAbsent("connection_type", Expression.of(Value.of("all_to_one")));
    return new Relationship(
        match.relationship().name(),
        match.relationship().hierarchy(),
        contains ? Relationship.Kind.CONTAINED_IN : Relationship.Kind.CONNECTION,
        match.target().name(),
        properties,
        implementations.of(match.relationship(), where, false),
        implementations.of(match.relationship(), where, true),
        Lifecycle.TARGET_FIRST);
  }

  private Scaling scaling(Template node) {
    Optional<Occurrences> range = Occurrences.of(node.own().get("occurrences"));
    if (range.isPresent()) {
      Expression least = count(range.get().least());
      Yaml count = node.own().get("instance_count");
      return new Scaling(
          count.isNull() ? least : functions.of(count, Where.in(node)),
          least,
          count(range.get().most() == Occurrences.ANY.most() ? -1 : range.get().most()));
    }
    Optional<Type> capability =
        node.type().capabilities().values().stream()
            .map(Type.Capability::type)
            .filter(type -> type.is("tosca.capabilities.Scalable"))
            .findFirst();
    // Every Compute has the capability, which outranks a policy only if someone has given it
    // values.
    Optional<Type> stated =
        capability.filter(
            type ->
                type.properties().values().stream()
                    .flatMap(field -> field.given().stream())
                    .anyMatch(value -> !Library.holds(value.span())));
    return stated
        .map(type -> scaling(type, node, Where.in(node)))
        .or(
            () ->
                policies.stream()
                    .filter(
                        policy ->
                            policy.type().is("aria.Scaling")
                                && Nodes.texts(policy.own().get("targets")).contains(node.name()))
                    .findFirst()
                    .map(policy -> scaling(policy.type(), node, Where.TOPOLOGY)))
        .or(() -> capability.map(type -> scaling(type, node, Where.in(node))))
        .orElse(Scaling.SINGLE);
  }

  private Scaling scaling(Type counts, Template node, Where where) {
    Map<String, Expression> given = functions.unchecked(counts.properties(), where);
    Expression least = given.getOrDefault(LEAST, count(0));
    Scaling scaling =
        new Scaling(given.getOrDefault(INITIAL, least), least, given.getOrDefault(MOST, count(-1)));
    boolean isLiteral =
        Stream.of(scaling.defaultInstances(), least, scaling.maxInstances())
            .allMatch(each -> each.asWritten() instanceof Value.Int);
    if (isLiteral
        && (scaling.nearestAllowed(scaling.initial()) != scaling.initial()
            || scaling.least() > scaling.most().orElse(Integer.MAX_VALUE))) {
      mistakes.error(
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
