package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.app.cli.options.InputsOption;
import dev.orrery.app.cli.options.LabelOptions;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.SharedViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Make a deployment of a blueprint. Nothing runs yet.")
final class CreateDeployment implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The new deployment's id.")
  String id;

  @Option(
      names = {"-b", "--blueprint-id"},
      paramLabel = "BLUEPRINT",
      required = true,
      description = "An uploaded blueprint.")
  String blueprint = "";

  @Mixin InputsOption inputs;
  @Mixin LabelOptions labels;

  @Override
  public void run(CliSession session) {
    DeploymentRequest request =
        labels.request(id, session).withInputs(inputs.assignments().read(session));
    DeploymentInfo deployment =
        session.await(session.engine().deployments().create(blueprint, request));
    session.results().changed("Created deployment " + id, SharedViews.deployment().of(deployment));
  }
}
