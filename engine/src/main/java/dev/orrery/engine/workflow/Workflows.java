package dev.orrery.engine.workflow;

import dev.orrery.api.Arguments;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Parameters;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Workflow;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The workflows that an engine can run, and what a blueprint's names for them mean. */
public final class Workflows {
  private static final String BUILT_IN_TASK = "cloudify.plugins.workflows.";

  private final Map<String, Workflow> byName = new TreeMap<>();
  private final Set<String> added = new HashSet<>();

  /** The built-in workflows, and these. Of two with one name, the later counts. */
  public Workflows(List<Workflow> others) {
    Stream.concat(Stream.of(new Install(), new Uninstall()), others.stream())
        .forEach(workflow -> byName.put(workflow.name(), workflow));
    others.forEach(workflow -> added.add(workflow.name()));
  }

  /** A workflow, with its parameters checked and completed. */
  public record Resolved(String implementation, Value.Dict parameters) {}

  /**
   * What a request means for a plan.
   *
   * @throws Refusal if there is no such workflow, or the parameters are wrong
   */
  public Resolved resolve(Plan plan, Evaluator evaluator, String workflowId, Arguments given) {
    Optional<WorkflowDefinition> definition = Optional.ofNullable(plan.workflows().get(workflowId));
    Workflow workflow = find(workflowId, definition);
    Map<String, Parameter> declared = workflow.parameters();
    // The blueprint gives the defaults, and the workflow the types, which old base types lack.
    Map<String, Expression> defaults = new LinkedHashMap<>();
    definition
        .map(WorkflowDefinition::parameters)
        .orElse(Map.of())
        .forEach(
            (name, parameter) -> parameter.defaultValue().ifPresent(it -> defaults.put(name, it)));
    defaults.keySet().retainAll(declared.keySet());
    defaults.values().removeIf(Expression.of(Value.none())::equals);
    Compilation<Value.Dict> bound =
        Parameters.bind(declared, evaluate(defaults, evaluator).withAll(given.typedBy(declared)));
    return new Resolved(
        workflow.name(), bound.result().orElseThrow(() -> new InvalidInput(bound.diagnostics())));
  }

  private static Value.Dict evaluate(Map<String, Expression> defaults, Evaluator evaluator) {
    try {
      return evaluator.evaluate(defaults, Scope.deployment());
    } catch (EvaluationException e) {
      throw new Refusal(
          Refusal.Reason.INVALID, "a parameter's default has no value: " + e.getMessage(), e);
    }
  }

  private Workflow find(String workflowId, Optional<WorkflowDefinition> definition) {
    if (definition.isEmpty() || added.contains(workflowId)) {
      return implementation(workflowId);
    }
    String task = definition.get().task();
    Workflow builtIn =
        task.startsWith(BUILT_IN_TASK) ? byName.get(task.substring(BUILT_IN_TASK.length())) : null;
    if (builtIn == null) {
      throw new Refusal(
          Refusal.Reason.UNSUPPORTED,
          "the workflow '%s' is mapped to %s.%s, which is not supported (supported: %s)"
              .formatted(workflowId, definition.get().plugin(), task, names()));
    }
    return builtIn;
  }

  /**
   * The workflow that is registered under this name.
   *
   * @throws Refusal if there is none
   */
  public Workflow implementation(String name) {
    Workflow workflow = byName.get(name);
    if (workflow == null) {
      throw new Refusal(
          Refusal.Reason.NOT_FOUND,
          "there is no workflow '%s' (there are: %s)".formatted(name, names()));
    }
    return workflow;
  }

  private String names() {
    return String.join(", ", byName.keySet());
  }
}
