package dev.orrery.app.cli;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.options.ParametersOption;
import dev.orrery.app.cli.options.RunOptions;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "uninstall",
    description = "Run a deployment's uninstall workflow. The deployment and its history stay.")
public final class UninstallCommand implements CliCommand {
  private static final String WORKFLOW = "uninstall";

  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Option(
      names = {"-f", "--force"},
      description = "Uninstall it even if other deployments use it.")
  boolean force;

  @Mixin ParametersOption parameters;
  @Mixin RunOptions options;

  @Override
  public void run(CliSession session) {
    options.applyTo(session);
    Arguments given = parameters.assignments().read(session);
    var unused = session.engine().warmUp();
    ExecutionFollower follower = new ExecutionFollower(session);
    Optional<ExecutionInfo> resumed =
        follower.unfinished(id).stream()
            .filter(cutOff -> cutOff.workflowId().equals(WORKFLOW))
            .findFirst()
            .map(follower::resume);
    // The resumed run kept its own parameters. New ones, such as ignore_failure, get their turn.
    boolean hasParameters = !parameters.given.isEmpty();
    ExecutionStatus status = resumed.map(ExecutionInfo::status).orElse(ExecutionStatus.CANCELLED);
    boolean over =
        status == ExecutionStatus.TERMINATED
            || (status == ExecutionStatus.FAILED && !hasParameters);
    ExecutionInfo ended =
        resumed.isPresent() && (over || session.interrupts().heardCtrlC())
            ? resumed.get()
            : follower.start(options.request(session, id, WORKFLOW, given).withForce(force));
    follower.printIfJson(ended);
    new NextStepAdvice(session).requireSuccessOrRepeat(ended, parameters.assignments());
  }
}
