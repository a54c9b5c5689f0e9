package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List node instances.")
final class ListInstances implements CliCommand {
  @Option(
      names = {"-n", "--node-id"},
      paramLabel = "NODE",
      description = "Only the instances of this node.")
  Optional<String> node = Optional.empty();

  @Mixin InstanceSearch search;

  @Override
  public void run(CliSession session) {
    List<InstanceSearch.Found> instances =
        search
            .instances(session)
            .filter(each -> node.map(each.info().nodeId()::equals).orElse(true))
            .toList();
    session
        .results()
        .table(
            instances,
            InstanceSearch::view,
            "id",
            "deployment_id",
            "node_id",
            "state",
            "health",
            "drift",
            "host_id",
            "revision",
            "stale");
  }
}
