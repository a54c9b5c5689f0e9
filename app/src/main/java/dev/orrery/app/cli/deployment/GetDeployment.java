package dev.orrery.app.cli.deployment;

import static java.util.stream.Collectors.joining;

import dev.orrery.api.Dependency;
import dev.orrery.api.Deployments;
import dev.orrery.api.Label;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show a deployment, its inputs and its links to others.")
final class GetDeployment implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(CliSession session) {
    Deployments deployments = session.engine().deployments();
    ListedDeployment deployment = session.await(ListedDeployment.of(deployments, id));
    Topology topology = session.await(deployments.topology(id));
    List<Dependency> links = session.await(deployments.dependencies());
    Value.Dict fields =
        SharedViews.listedDeployment()
            .of(deployment)
            .with("uses", ends(links, Dependency::consumerId, Dependency::producerId))
            .with("used_by", ends(links, Dependency::producerId, Dependency::consumerId))
            .with("inputs", topology.inputs());
    if (!session.results().json()) {
      String labels =
          deployment.info().labels().stream().map(Label::toString).collect(joining(", "));
      fields =
          fields
              .with("labels", Value.of(labels))
              .with("state", Value.of(deployment.stateDisplay()))
              .without("state_display");
    }
    session.results().object(fields);
  }

  /** The ids at the far ends of this deployment's links. */
  private Value ends(
      List<Dependency> links, Function<Dependency, String> near, Function<Dependency, String> far) {
    return new Value.Items(
        links.stream()
            .filter(link -> near.apply(link).equals(id))
            .map(far)
            .distinct()
            .map(Value::of)
            .toList());
  }
}
