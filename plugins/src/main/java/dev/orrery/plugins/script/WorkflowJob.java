package dev.orrery.plugins.script;

import dev.orrery.plugins.ctx.Resources;
import dev.orrery.plugins.process.Exit;
import dev.orrery.plugins.process.Job;
import dev.orrery.plugins.process.Launchers;
import dev.orrery.plugins.process.Listener;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.plugins.workflow.Interpreter;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Runs a workflow's script on this machine. It is Python, whatever its name. */
record WorkflowJob(Launchers launchers, Resources resources) implements Interpreter {
  @Override
  public String run(WorkflowContext context, Listener listener) throws InterruptedException {
    try (Workspace workspace = launchers.workspace()) {
      Script script = Script.of(context.parameters(), resources, context);
      Path file = workspace.write(script.fileName(), Utf8.encode(script.text()));
      Job job =
          new Job(
              Python.command(workspace, "run_workflow.py", file.toString()),
              // With one seed, a set of ids or instances has the same order in every run.
              Map.of("CTX_SOCKET_URL", workspace.ctxUrl(), "PYTHONHASHSEED", "0"),
              Optional.empty(),
              Optional.empty(),
              Optional.of(Python.PROGRAM),
              false);
      Exit exit = workspace.run(job, listener);
      return exit.obstacle().isPresent()
          ? "the script needs %s, which is not installed or not on PATH".formatted(Python.PROGRAM)
          : "the script's process ended early, with status " + exit.status();
    } catch (BadInput | IOException e) {
      return "the script cannot run: " + e.getMessage();
    }
  }
}
