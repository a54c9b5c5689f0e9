package dev.orrery.app.cli.deployment;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.InputsOption;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "create", description = "Make a deployment of a blueprint. Nothing runs yet.")
final class CreateDeployment implements Action {
  @Parameters(paramLabel = "ID", description = "The new deployment's id.")
  String id;

  @Option(
      names = {"-b", "--blueprint-id"},
      paramLabel = "BLUEPRINT",
      required = true,
      description = "An uploaded blueprint.")
  String blueprint = "";

  @Mixin InputsOption inputs;

  @Override
  public void run(Session session) {
    Arguments given = inputs.assignments().read(session);
    DeploymentInfo deployment =
        session.await(session.engine().deployments().create(id, blueprint, given, session.user()));
    session.results().changed("Created deployment " + id, Views.of(deployment));
  }
}
