package dev.orrery.dsl.function;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Policy;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.ScalingGroup;
import dev.orrery.dsl.api.plan.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** The same, for an operation's input with a declared type. */
    default Expression applyTyped(Expression expression, CallSite site, String type) {
      return apply(expression, site);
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
        plan.plugins(),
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

  private Policy policy(String name, Policy policy) {
    CallSite site = CallSite.in("groups", policy.targets().stream().findFirst().orElse(name));
    return new Policy(policy.type(), policy.targets(), values(policy.properties(), site));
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
        values(node.properties(), site),
        operations(node.operations(), site),
        node.relationships().stream().map(each -> relationship(node, each)).toList(),
        scaling(node.scaling(), site));
  }

  /** A relationship's own properties stay as written, as they do in Cloudify. */
  private Relationship relationship(Node source, Relationship relationship) {
    CallSite site = CallSite.relationship(source.id(), relationship.targetId());
    return new Relationship(
        relationship.type(),
        relationship.typeHierarchy(),
        relationship.kind(),
        relationship.targetId(),
        relationship.properties(),
        operations(relationship.sourceOperations(), site),
        operations(relationship.targetOperations(), site),
        relationship.targetFirst());
  }

  private Map<String, Operation> operations(Map<String, Operation> operations, CallSite site) {
    return each(operations, (name, operation) -> operation.withInputs(inputs(operation, site)));
  }

  private Map<String, Expression> inputs(Operation operation, CallSite site) {
    return each(
        operation.inputs(),
        (input, value) -> {
          String type = operation.inputTypes().get(input);
          return type == null ? rewrite.apply(value, site) : rewrite.applyTyped(value, site, type);
        });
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
        (name, output) ->
            new Output(
                rewrite.apply(output.value(), CallSite.in(section, name)), output.description()));
  }

  private Map<String, Expression> section(String section, Map<String, Expression> values) {
    return each(values, (name, value) -> rewrite.apply(value, CallSite.in(section, name)));
  }

  private Map<String, Expression> values(Map<String, Expression> values, CallSite site) {
    return each(values, (name, value) -> rewrite.apply(value, site));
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
