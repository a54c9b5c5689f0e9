package dev.orrery.dsl.function;

import static dev.orrery.dsl.function.PlanRewriter.each;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Policy;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.SensitiveMarker;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Encrypts the credentials that a blueprint has written into its plan. */
public record PlanEncryption(Secrecy secrecy, UnaryOperator<Value> change)
    implements PlanRewriter.Rewrite {
  public PlanEncryption(Secrecy secrecy) {
    this(secrecy, secrecy::encrypt);
  }

  /** A topology's plan, all in clear. */
  public Plan undone(Plan plan) {
    return new PlanEncryption(secrecy, secrecy::inClear).values(plan);
  }

  /** Those in nodes, outputs and capabilities, and all that has a mark already. */
  public Plan values(Plan marked) {
    return PlanRewriter.rewrite(marked, this);
  }

  @Override
  public Expression apply(Expression expression, CallSite site) {
    return LiteralRewriter.map(expression, change);
  }

  @Override
  public Expression applyNamed(
      String name, Expression expression, CallSite site, Optional<String> type) {
    return encrypted(name, false, apply(expression, site));
  }

  @Override
  public Expression applyToRelationship(String property, Expression expression) {
    return encrypted(property, false, expression);
  }

  /**
   * Those too, and the defaults and all the rest, which only a plan that is shown can do without.
   */
  public Plan all(Plan written) {
    Plan plan = values(written);
    Settings settings = plan.settings();
    return new Plan(
        plan.version(),
        plan.description(),
        dict(plan.metadata()),
        parameters(plan.inputs(), false),
        plan.nodes(),
        plan.outputs(),
        plan.capabilities(),
        each(plan.workflows(), (name, workflow) -> workflow(workflow)),
        each(plan.plugins(), (name, fields) -> dict(fields)),
        each(plan.groups(), (name, group) -> group(group)),
        each(
            plan.policies(),
            (name, it) -> new Policy(it.type(), it.targets(), named(it.properties()))),
        plan.scalingGroups(),
        new Settings(
            settings.labels(),
            settings.blueprintLabels(),
            named(settings.resourceTags()),
            each(settings.deployment(), this::setting)),
        plan.obstacles(),
        Origins.NONE);
  }

  private Expression setting(String name, Expression value) {
    return name.equals("default_schedules")
        ? Expression.parse(under("workflow_parameters", value.asWritten()))
        : value;
  }

  /**
   * Those in the defaults and valid values of a parameter and of its fields.
   *
   * @param whole whether it is a field of something sensitive
   */
  public Parameter parameter(String name, Parameter declared, boolean whole) {
    boolean sensitive = secrecy.covers(name, whole || declared.hidden());
    return new Parameter(
        declared.type(),
        declared.itemType(),
        declared.fields().map(fields -> parameters(fields, sensitive)),
        declared
            .defaultValue()
            .map(value -> encrypted(name, sensitive, withHiddenFields(declared, value))),
        declared.required(),
        declared.constraints().stream().map(each -> constraint(each, sensitive)).toList(),
        declared.presentation());
  }

  /** A list of valid values holds the default, and whatever a deployment was given. */
  private Constraint constraint(Constraint constraint, boolean sensitive) {
    return constraint.operator().equals("valid_values")
        ? constraint.withArgument(
            encrypted("", sensitive, Expression.of(constraint.argument())).asWritten())
        : constraint;
  }

  private Expression withHiddenFields(Parameter declared, Expression value) {
    Map<String, Parameter> fields = declared.fields().orElse(Map.of());
    return fields.isEmpty() || value.asDict().isEmpty()
        ? value
        : Expression.dict(
            each(
                value.asDict().orElseThrow(),
                (name, entry) -> {
                  Parameter field = fields.getOrDefault(name, Parameter.ANY);
                  return encrypted(name, field.hidden(), withHiddenFields(field, entry));
                }));
  }

  private Map<String, Parameter> parameters(Map<String, Parameter> declared, boolean whole) {
    return each(declared, (name, parameter) -> parameter(name, parameter, whole));
  }

  private WorkflowDefinition workflow(WorkflowDefinition workflow) {
    return new WorkflowDefinition(
        workflow.plugin(),
        workflow.task(),
        parameters(workflow.parameters(), false),
        workflow.cascading(),
        workflow.availabilityRules(),
        (Value.Dict) under("inputs", workflow.body()));
  }

  private Group group(Group group) {
    return new Group(group.members(), each(group.policies(), (name, policy) -> policy(policy)));
  }

  private Group.MonitoringPolicy policy(Group.MonitoringPolicy policy) {
    Map<String, Group.Trigger> triggers =
        each(policy.triggers(), (name, it) -> new Group.Trigger(it.type(), named(it.parameters())));
    return new Group.MonitoringPolicy(policy.type(), named(policy.properties()), triggers);
  }

  /** The keys above this one name steps or schedules, such as {@code rotate_token}. */
  private Value under(String key, Value value) {
    if (value instanceof Value.Items items) {
      return new Value.Items(items.values().stream().map(item -> under(key, item)).toList());
    }
    return value instanceof Value.Dict dict
        ? new Value.Dict(
            each(
                dict.entries(),
                (name, entry) ->
                    name.equals(key) ? secrecy.encrypt(secrecy.mark(entry)) : under(key, entry)))
        : value;
  }

  private Value.Dict dict(Value.Dict values) {
    return (Value.Dict) secrecy.encrypt(secrecy.mark(values));
  }

  private Map<String, Expression> named(Map<String, Expression> values) {
    return each(values, (name, value) -> encrypted(name, false, value));
  }

  private Expression encrypted(String name, boolean hidden, Expression value) {
    return LiteralRewriter.map(new SensitiveMarker(secrecy).of(name, hidden, value), change);
  }
}
