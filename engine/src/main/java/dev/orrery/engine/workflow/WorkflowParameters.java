package dev.orrery.engine.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads an execution's parameters, whose types are already checked. Null counts as nothing. */
public record WorkflowParameters(WorkflowContext context) {
  public static final String IGNORE_FAILURE = "ignore_failure";
  public static final String IN_ORDER = "run_by_dependency_order";
  private static final int CHOICES_SHOWN = 20;

  public static WorkflowParameters of(WorkflowContext context) {
    return new WorkflowParameters(context);
  }

  /** Declares a parameter that is true or false. */
  public static Parameter flag(boolean byDefault) {
    return Parameter.of("boolean", Value.of(byDefault));
  }

  private Value value(String name) {
    return context.parameters().get(name).orElse(Value.none());
  }

  public boolean isOn(String name) {
    return value(name).truthy();
  }

  public Optional<String> text(String name) {
    return Optional.of(value(name)).filter(Value::truthy).map(Value::display);
  }

  public Value.Dict dict(String name) {
    return value(name) instanceof Value.Dict dict ? dict : Value.Dict.EMPTY;
  }

  /** The items of a list, or the one name that was given. */
  public Set<String> names(String name) {
    Stream<String> names =
        value(name) instanceof Value.Items list
            ? list.values().stream().map(Value::display)
            : text(name).stream();
    return names.collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Declares {@code max_unavailable}, which is a number or a text. */
  public static Parameter limit() {
    return Parameter.ANY.withDefault(Optional.of(Expression.of(Value.none())));
  }

  /**
   * What {@code max_unavailable} allows, if it is given.
   *
   * @throws Refusal if it is no limit
   */
  public Optional<MaxUnavailable> maxUnavailable() {
    return Optional.of(value(MaxUnavailable.PARAMETER))
        .filter(given -> !(given instanceof Value.Null))
        .map(given -> MaxUnavailable.parse(given.display()));
  }

  /** What {@code ignore_failure} asks for. */
  public FailurePolicy failurePolicy() {
    return FailurePolicy.of(isOn(IGNORE_FAILURE) ? Step.OnFailure.IGNORE : Step.OnFailure.RETRY);
  }

  /** The same for a repair, where it need not be given. */
  public FailurePolicy repairPolicy() {
    return value(IGNORE_FAILURE) instanceof Value.Null ? FailurePolicy.REPAIR : failurePolicy();
  }

  /** Throws a {@link Refusal} unless the parameter names only instances of the deployment. */
  public void requireInstances(String name) {
    requireAmong(name, context.layout().instances().stream().map(NodeInstance::id).toList());
  }

  /** Throws a {@link Refusal}, with the choices, unless the parameter names only these. */
  public void requireAmong(String name, Collection<String> known) {
    requireAmong(name, names(name), known);
  }

  /** The same, for names that were given in another way. */
  public static void requireAmong(String name, Collection<String> given, Collection<String> known) {
    Set<String> unknown = new LinkedHashSet<>(given);
    known.forEach(unknown::remove);
    if (!unknown.isEmpty()) {
      throw Refusal.invalid(
          "%s names %s, which the deployment does not have (it has %s)"
              .formatted(name, listed(unknown), known.isEmpty() ? "none" : listed(known)));
    }
  }

  /** Names for a message: the first few, and how many more there are. */
  public static String listed(Collection<String> names) {
    int more = names.size() - CHOICES_SHOWN;
    return names.stream().limit(CHOICES_SHOWN).collect(Collectors.joining(", "))
        + (more > 0 ? " and %d more".formatted(more) : "");
  }
}
