package dev.orrery.plugins.script;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.workflow.WorkflowJob;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** A workflow that is a script. That is Python, whatever its name. */
public record ScriptWorkflowCommand(ResourceReader resources) implements WorkflowJob.Command {
  public static final String PLUGIN = "script";
  public static final String TASK = "script_runner.tasks.execute_workflow";

  @Override
  public WorkflowJob.Program of(
      WorkflowContext context, Workspace workspace, Consumer<String> warnings)
      throws IOException, InterruptedException {
    Value parameters = context.newSecretGuard().reveal(context.parameters());
    ScriptFile script = ScriptFile.of((Value.Dict) parameters, resources, context);
    return new WorkflowJob.Program(workspace.python(), List.of(script.writeTo(workspace)));
  }
}
