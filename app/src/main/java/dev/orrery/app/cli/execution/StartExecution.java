package dev.orrery.app.cli.execution;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.app.cli.options.ParametersOption;
import dev.orrery.app.cli.options.RunOptions;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.ServerExtensions;
import dev.orrery.app.cli.session.SimulationReport;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import dev.orrery.rest.simulation.SimulationResult;
import dev.orrery.rest.view.JsonViews;
import dev.orrery.testkit.Simulation;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "start", description = "Run a workflow and wait for its end.")
final class StartExecution implements CliCommand {
  @Parameters(paramLabel = "WORKFLOW", description = "The workflow, such as install.")
  String workflow;

  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      required = true,
      description = "The deployment.")
  String deployment = "";

  @Option(
      names = "--dry-run",
      description = "Simulate it on a copy. Checks answer as they last did, and all else succeeds.")
  boolean dryRun;

  @Option(names = "--queue", description = "Wait for the deployment's other executions first.")
  boolean queue;

  @Option(
      names = "--allow-custom-parameters",
      description = "Pass on parameters that the workflow does not declare.")
  boolean custom;

  @Option(
      names = {"-f", "--force"},
      description = "Let an uninstall run even if other deployments use this one.")
  boolean force;

  @Option(
      names = "--no-wait",
      description = "Leave it to the server, and return as soon as it has started.")
  boolean noWait;

  @Mixin ParametersOption parameters;
  @Mixin RunOptions options;

  @Override
  public void run(CliSession session) {
    options.applyTo(session);
    Arguments given = parameters.assignments().read(session);
    if (noWait && dryRun) {
      throw CommandFailure.usage("--no-wait cannot be used with --dry-run");
    }
    if (dryRun) {
      Simulation copy =
          session
              .configure(session.simulations().dryRunOf(deployment))
              .force(force)
              .customParameters(custom);
      new SimulationReport(
              session.compute(
                  () -> SimulationResult.of(copy, workflow, given, Optional.empty(), false)))
          .show(session);
      return;
    }
    if (session.isRemote()) {
      ServerExtensions.warnIfDifferent(session);
    }
    ExecutionRequest request =
        options
            .request(session, deployment, workflow, given)
            .withQueue(queue)
            .withForce(force)
            .withCustomParameters(custom);
    if (noWait) {
      startOnly(session, request);
      return;
    }
    var unused = session.engine().warmUp();
    ExecutionFollower follower = new ExecutionFollower(session);
    ExecutionInfo ended = follower.start(request);
    follower.printIfJson(ended);
    new NextStepAdvice(session).requireSuccess(ended);
    if (workflow.equals("check_drift")) {
      new DriftReport(session).requireNoDrift(ended);
    }
  }

  private static void startOnly(CliSession session, ExecutionRequest request) {
    if (!session.isRemote()) {
      throw CommandFailure.usage(
          "--no-wait needs another process to run the execution: start 'orrery serve', or give --server");
    }
    ExecutionInfo started = session.awaitFully(session.engine().executions().start(request));
    session
        .results()
        .changed(
            "The %s of %s is %s: execution %s"
                .formatted(
                    started.workflowId(),
                    started.deploymentId(),
                    started.status().label(),
                    started.id()),
            JsonViews.execution().of(started));
  }
}
