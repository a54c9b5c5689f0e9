package dev.orrery.engine.workflow;

import dev.orrery.api.OperationFailure;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A workflow of the engine's own, which declares its parameters in its constructor. */
public abstract class BuiltInWorkflow implements Workflow {
  private final String name;
  private final Map<String, Parameter> parameters = new LinkedHashMap<>();

  protected BuiltInWorkflow(String name) {
    this.name = name;
  }

  protected BuiltInWorkflow(String name, Map<String, Parameter> declared) {
    this(name);
    parameters.putAll(declared);
  }

  protected final void takes(String parameter, Parameter declaration) {
    parameters.put(parameter, declaration);
  }

  /** The result of the execution's latest phase, if it has had one. */
  public static Optional<PhaseResult> lastPhase(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    return earlier.isEmpty() ? Optional.empty() : Optional.of(earlier.get(earlier.size() - 1));
  }

  /** Success, or else a failure that names the first of these and adds a remark. */
  public static Next endAfter(List<OperationFailure> failures, String remark) {
    Optional<String> error =
        failures.stream()
            .findFirst()
            .map(it -> it.operation() + " failed: " + it.message() + "; " + remark);
    return error.isEmpty() ? Next.success() : new Next.End(error, failures);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Map<String, Parameter> parameters() {
    return Collections.unmodifiableMap(parameters);
  }
}
