package dev.orrery.app.cli;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.options.InputsOption;
import dev.orrery.app.cli.options.LabelOptions;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.options.RunOptions;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "install",
    description = {
      "Upload a blueprint, create a deployment, install it and print its outputs.",
      "Safe to repeat: it resumes after a crash or a failure, with any changed scripts."
    })
public final class InstallCommand implements CliCommand {
  private static final String WORKFLOW = "install";

  @Parameters(paramLabel = "FILE", description = MainFileOption.SOURCE_HELP)
  Path file;

  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment's id (default: the name of the blueprint's folder or archive).")
  Optional<String> deployment = Optional.empty();

  @Mixin MainFileOption mainFile;
  @Mixin InputsOption inputs;
  @Mixin LabelOptions labels;
  @Mixin RunOptions options;

  @Override
  public void run(CliSession session) {
    options.applyTo(session);
    String id = apply(session);
    ExecutionFollower follower = new ExecutionFollower(session);
    NextStepAdvice advice = new NextStepAdvice(session);
    for (ExecutionInfo cutOff : follower.unfinished(id)) {
      ExecutionInfo ended = follower.resume(cutOff);
      // Its retries are spent, so a new install would only fail a second time.
      boolean spent =
          ended.workflowId().equals(WORKFLOW) && ended.status() == ExecutionStatus.FAILED;
      if (spent || session.interrupts().heardCtrlC()) {
        advice.requireSuccessOrRepeat(ended, inputs.assignments());
      }
    }
    Deployments deployments = session.engine().deployments();
    if (session.await(deployments.get(id)).state() != DeploymentState.STARTED) {
      advice.requireSuccessOrRepeat(
          follower.start(options.request(session, id, WORKFLOW, Arguments.none())),
          inputs.assignments());
    }
    session.results().outputs(session.await(deployments.outputs(id)));
  }

  private String apply(CliSession session) {
    Arguments given = inputs.assignments().read(session);
    try (BlueprintSource source = mainFile.open(file)) {
      String id = deployment.orElse(source.name());
      DeploymentRequest request = labels.request(id, session).withInputs(given);
      Supplier<DeploymentInfo> store =
          () ->
              new LocalCompiler(session, source)
                  .store(
                      Optional.of(given),
                      (engine, bundle) -> {
                        var unused = engine.warmUp();
                        return engine.deployments().apply(bundle, request);
                      });
      return new ExecutionFollower(session).unlessBusy(id, store).id();
    }
  }
}
