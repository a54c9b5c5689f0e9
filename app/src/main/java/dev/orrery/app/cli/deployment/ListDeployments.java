package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List the deployments.")
final class ListDeployments implements CliCommand {
  @Option(
      names = {"-b", "--blueprint-id"},
      paramLabel = "BLUEPRINT",
      description = "Only the deployments of this blueprint.")
  Optional<String> blueprint = Optional.empty();

  @Override
  public void run(CliSession session) {
    List<DeploymentInfo> deployments =
        session.list(engine -> engine.deployments().list()).stream()
            .filter(each -> blueprint.map(each.blueprintId()::equals).orElse(true))
            .toList();
    String[] columns = {"id", "blueprint_id", "state", "created_at", "updated_at"};
    session.results().table(deployments, SharedViews.deployment()::of, columns);
  }
}
