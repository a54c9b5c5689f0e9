package dev.orrery.plugins.python;

import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The {@code cloudify} package, and the programs that run people's code with it. */
public final class PythonRuntime {
  /** All that an operation needs, which is all that a host is sent. */
  private static final List<String> FOR_OPERATIONS =
      List.of(
          "cloudify/__init__.py",
          "cloudify/_commands.py",
          "cloudify/_compat.py",
          "cloudify/_engine.py",
          "cloudify/_folders.py",
          "cloudify/_logging.py",
          "cloudify/_operation.py",
          "cloudify/_pipes.py",
          "cloudify/_properties.py",
          "cloudify/_rest.py",
          "cloudify/_renamed.py",
          "cloudify/_script.py",
          "cloudify/cluster.py",
          "cloudify/compute.py",
          "cloudify/constants.py",
          "cloudify/context.py",
          "cloudify/decorators.py",
          "cloudify/exceptions.py",
          "cloudify/logs.py",
          "cloudify/manager.py",
          "cloudify/proxy/__init__.py",
          "cloudify/proxy/client.py",
          "cloudify/state.py",
          "cloudify/utils.py",
          "cloudify/workflows/__init__.py",
          "cloudify/workflows/_deployment.py",
          "cloudify/workflows/_session.py",
          "cloudify/workflows/_topology.py",
          "cloudify/workflows/api.py",
          "cloudify/workflows/tasks.py",
          "cloudify/workflows/tasks_graph.py",
          "cloudify/workflows/workflow_context.py",
          "cloudify_importer.py",
          "cloudify_rest_client/__init__.py",
          "cloudify_rest_client/_api.py",
          "cloudify_rest_client/_http.py",
          "cloudify_rest_client/blueprints.py",
          "cloudify_rest_client/client.py",
          "cloudify_rest_client/constants.py",
          "cloudify_rest_client/deployment_updates.py",
          "cloudify_rest_client/deployments.py",
          "cloudify_rest_client/events.py",
          "cloudify_rest_client/exceptions.py",
          "cloudify_rest_client/execution_schedules.py",
          "cloudify_rest_client/executions.py",
          "cloudify_rest_client/manager.py",
          "cloudify_rest_client/node_instances.py",
          "cloudify_rest_client/nodes.py",
          "cloudify_rest_client/responses.py",
          "cloudify_rest_client/secrets.py",
          "cloudify_rest_client/tokens.py",
          "fallback/proxy_tools.py",
          "run_plugin.py",
          "run_script.py",
          "script_runner/__init__.py",
          "script_runner/tasks.py");

  private static final List<String> ONLY_HERE =
      List.of(
          "cloudify/_fabric_1.py",
          "cloudify/plugins/__init__.py",
          "cloudify/plugins/lifecycle.py",
          "cloudify/plugins/workflows.py",
          "cloudify_types/__init__.py",
          "cloudify_types/component/__init__.py",
          "cloudify_types/component/polling.py",
          "cloudify_types/shared_resource/__init__.py",
          "cloudify_types/shared_resource/constants.py",
          "cloudify_types/shared_resource/execute_shared_resource_workflow.py",
          "cloudify_types/shared_resource/operations.py",
          "forking/__init__.py",
          "forking/imports.py",
          "forking/operation.py",
          "forking/seeds.py",
          "forking/server.py",
          "run_fabric.py",
          "run_fork_server.py",
          "run_hook.py",
          "run_simulated_workflows.py",
          "simulation/__init__.py",
          "simulation/chance.py",
          "simulation/clock.py",
          "simulation/process.py",
          "run_workflow.py");

  private static final List<String> FOR_BUILDING =
      List.of(
          "plugin_build/__init__.py",
          "plugin_build/environment.py",
          "plugin_build/plain_project.py",
          "plugin_build/project.py",
          "plugin_build/requirements.py",
          "plugin_build/run_pip.py",
          "plugin_build/run_setup.py",
          "plugin_build/source.py",
          "plugin_build/submodules.py",
          "plugin_build/wagon.py",
          "build_environment.py");

  private PythonRuntime() {}

  /** The words that run {@code build_environment.py}. */
  static List<String> builder(Workspace here, String... arguments)
      throws IOException, InterruptedException {
    var unused = here.unpack(PythonRuntime.class, "runtime", FOR_BUILDING);
    return command(here, here.python(), "build_environment.py", arguments);
  }

  /** The words that have an interpreter run one of those programs. */
  public static List<String> command(
      Workspace workspace, String interpreter, String runner, String... arguments)
      throws IOException, InterruptedException {
    List<String> files =
        workspace instanceof LocalWorkspace
            ? Stream.concat(FOR_OPERATIONS.stream(), ONLY_HERE.stream()).toList()
            : FOR_OPERATIONS;
    String folder = workspace.unpack(PythonRuntime.class, "runtime", files);
    return Stream.concat(
            Stream.of(interpreter, "-u", "-X", "utf8", folder + "/" + runner), Stream.of(arguments))
        .toList();
  }
}
