package dev.orrery.plugins.script;

import dev.orrery.plugins.process.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The interpreter, and the {@code cloudify} package that scripts import. */
final class Python {
  static final String PROGRAM = "python3";

  private static final List<String> FILES =
      List.of(
          "cloudify/__init__.py",
          "cloudify/_engine.py",
          "cloudify/_logging.py",
          "cloudify/_properties.py",
          "cloudify/_script.py",
          "cloudify/context.py",
          "cloudify/decorators.py",
          "cloudify/exceptions.py",
          "cloudify/state.py",
          "cloudify/plugins/__init__.py",
          "cloudify/plugins/lifecycle.py",
          "cloudify/workflows/__init__.py",
          "cloudify/workflows/_deployment.py",
          "cloudify/workflows/_session.py",
          "cloudify/workflows/_topology.py",
          "cloudify/workflows/api.py",
          "cloudify/workflows/tasks.py",
          "cloudify/workflows/tasks_graph.py",
          "cloudify/workflows/workflow_context.py",
          "run_script.py",
          "run_workflow.py");

  private Python() {}

  /** The words that have one of the package's runners run a user's file. */
  static List<String> command(Workspace workspace, String runner, String file) throws IOException {
    Path folder = workspace.unpack(Python.class, "python", FILES);
    return List.of(PROGRAM, "-u", "-X", "utf8", folder.resolve(runner).toString(), file);
  }
}
