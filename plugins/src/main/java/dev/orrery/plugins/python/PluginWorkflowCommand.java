package dev.orrery.plugins.python;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.workflow.WorkflowJob;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A workflow that is a function of a Python plugin. */
public record PluginWorkflowCommand(VirtualEnvironments environments)
    implements WorkflowJob.Command {
  private static final Pattern FUNCTION = Pattern.compile("\\w+(\\.\\w+)+");

  /** Whether a task is written as a plugin's function is. */
  public static boolean runs(String task) {
    return FUNCTION.matcher(task).matches();
  }

  @Override
  public void check(WorkflowContext context) {
    var unused = codeFor(context);
  }

  @Override
  public WorkflowJob.Program of(
      WorkflowContext context, Workspace workspace, Consumer<String> warnings)
      throws IOException, InterruptedException {
    WorkflowDefinition mapping = mappingIn(context);
    Value.Dict declaration =
        context
            .planOf(context.blueprint())
            .plugins()
            .getOrDefault(mapping.plugin(), Value.Dict.EMPTY);

    String interpreter =
        environments.of(codeFor(context), declaration, workspace, warnings).interpreter();
    return new WorkflowJob.Program(interpreter, List.of("--function", mapping.task()));
  }

  private WorkflowDefinition mappingIn(WorkflowContext context) {
    return Objects.requireNonNull(
        context.planOf(context.blueprint()).workflows().get(context.workflowId()));
  }

  private PluginCode codeFor(WorkflowContext context) {
    WorkflowDefinition mapping = mappingIn(context);
    return context
        .codeOf(mapping.plugin())
        .orElseThrow(
            () ->
                Refusal.unsupported(
                    "the workflow '%s' is mapped to %s.%s, and that plugin is not installed"
                        .formatted(context.workflowId(), mapping.plugin(), mapping.task())));
  }
}
