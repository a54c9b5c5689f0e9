package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Deployments;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import dev.orrery.dsl.api.plan.Topology;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show a deployment and its inputs.")
final class GetDeployment implements Action {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(Session session) {
    Deployments deployments = session.engine().deployments();
    DeploymentInfo deployment = session.await(deployments.get(id));
    Topology topology = session.await(deployments.topology(id));
    session.results().object(Views.of(deployment).with("inputs", topology.inputs()));
  }
}
