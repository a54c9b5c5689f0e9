package dev.orrery.dsl.function;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.PluginProperties;
import dev.orrery.dsl.api.plan.Policy;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.ScalingGroup;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Visits every place of a plan where calls have a meaning before run time, and makes a new plan.
 */
record PlanRewriter(Rewrite rewrite) {
  interface Rewrite {
    Expression apply(Expression expression, CallSite site);

    /** The same, for a number of instances. */
    default Expression applyToCount(Expression expression, CallSite site) {
      return apply(expression, site);
    }

    /** The same, for a property, an output or an operation's input, which may have a type. */
    default Expression applyNamed(
        String name, Expression expression, CallSite site, Optional<String> type) {
      return apply(expression, site);
    }

    /** A relationship's own properties usually stay as written, as they do in Cloudify. */
    default Expression applyToRelationship(String property, Expression expression) {
      return expression;
    }
  }

  static Plan rewrite(Plan plan, Rewrite rewrite) {
    return new PlanRewriter(rewrite).plan(plan);
  }

  private Plan plan(Plan plan) {
    Settings settings = plan.settings();
    return new Plan(
        plan.version(),
        plan.description(),
        plan.metadata(),
        plan.inputs(),
        each(plan.nodes(), (id, node) -> node(node)),
        outputs("outputs", plan.outputs()),
        outputs("capabilities", plan.capabilities()),
        plan.workflows(),
        each(plan.plugins(), this::plugin),
        plan.groups(),
        each(plan.policies(), this::policy),
        each(plan.scalingGroups(), this::scalingGroup),
        new Settings(
            section("labels", settings.labels()),
            settings.blueprintLabels(),
            settings.resourceTags(),
            section("deployment_settings", settings.deployment())),
        plan.obstacles(),
        Origins.NONE);
  }

  private Value.Dict plugin(String name, Value.Dict fields) {
    PluginProperties properties = new PluginProperties(fields);
    Map<String, Expression> values =
        each(
            properties.values(),
            (key, value) ->
                rewrite.applyNamed(
                    key, value, CallSite.in("plugins", name + "." + key), Optional.empty()));
    return properties.with(Expression.asWritten(values)).plugin();
  }

  private Policy policy(String name, Policy policy) {
    CallSite site = CallSite.in("groups", policy.targets().stream().findFirst().orElse(name));
    return new Policy(
        policy.type(),
        policy.targets(),
        each(policy.properties(), (key, value) -> rewrite.apply(value, site)));
  }

  private ScalingGroup scalingGroup(String name, ScalingGroup group) {
    return new ScalingGroup(group.members(), scaling(group.scaling(), CallSite.in("groups", name)));
  }

  private Node node(Node node) {
    CallSite site = CallSite.node(node.id());
    return new Node(
        node.id(),
        node.type(),
        node.typeHierarchy(),
        node.hostId(),
        named(node.properties(), Map.of(), site),
        operations(node.operations(), site),
        node.relationships().stream().map(each -> relationship(node, each)).toList(),
        scaling(node.scaling(), site));
  }

  private Relationship relationship(Node source, Relationship relationship) {
    CallSite site = CallSite.relationship(source.id(), relationship.targetId());
    return new Relationship(
        relationship.type(),
        relationship.typeHierarchy(),
        relationship.kind(),
        relationship.targetId(),
        each(relationship.properties(), rewrite::applyToRelationship),
        operations(relationship.sourceOperations(), site),
        operations(relationship.targetOperations(), site),
        relationship.targetFirst());
  }

  private Map<String, Operation> operations(Map<String, Operation> operations, CallSite site) {
    return each(operations, (name, it) -> it.withInputs(named(it.inputs(), it.inputTypes(), site)));
  }

  private Map<String, Expression> named(
      Map<String, Expression> values, Map<String, String> types, CallSite site) {
    return each(
        values,
        (name, value) ->
            rewrite.applyNamed(name, value, site, Optional.ofNullable(types.get(name))));
  }

  private Scaling scaling(Scaling scaling, CallSite site) {
    return new Scaling(
        rewrite.applyToCount(scaling.defaultInstances(), site),
        rewrite.applyToCount(scaling.minInstances(), site),
        rewrite.applyToCount(scaling.maxInstances(), site));
  }

  private Map<String, Output> outputs(String section, Map<String, Output> outputs) {
    return each(
        outputs,
        (name, output) -> {
          CallSite site = CallSite.in(section, name);
          Expression value = rewrite.applyNamed(name, output.value(), site, Optional.empty());
          return new Output(value, output.description());
        });
  }

  private Map<String, Expression> section(String section, Map<String, Expression> values) {
    return each(values, (name, value) -> rewrite.apply(value, CallSite.in(section, name)));
  }

  static <V> Map<String, V> each(Map<String, V> map, BiFunction<String, V, V> change) {
    Map<String, V> changed = new LinkedHashMap<>();
    map.forEach((key, value) -> changed.put(key, change.apply(key, value)));
    return changed;
  }

  /** The expression with each outermost call replaced. */
  static Expression replaceCalls(
      Expression expression, Function<Expression.Call, Expression> replacement) {
    if (expression instanceof Expression.Call call) {
      return replacement.apply(call);
    }
    if (expression instanceof Expression.Items list) {
      List<Expression> items = new ArrayList<>();
      for (Expression item : list.items()) {
        items.add(replaceCalls(item, replacement));
      }
      return Expression.list(items);
    }
    if (expression instanceof Expression.Dict dict) {
      return Expression.dict(
          each(dict.entries(), (key, entry) -> replaceCalls(entry, replacement)));
    }
    return expression;
  }
}
