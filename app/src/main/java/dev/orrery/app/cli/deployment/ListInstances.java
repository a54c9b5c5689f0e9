package dev.orrery.app.cli.deployment;

import dev.orrery.api.view.SharedViews;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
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
    List<Value.Dict> instances =
        search
            .instances(session)
            .filter(each -> node.map(each.nodeId()::equals).orElse(true))
            .map(each -> Sensitives.reveal(SharedViews.instance().of(each)))
            .toList();
    session.results().table(instances, "id", "deployment_id", "node_id", "state", "host_id");
  }
}
