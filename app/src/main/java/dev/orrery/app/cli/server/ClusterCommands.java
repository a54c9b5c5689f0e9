package dev.orrery.app.cli.server;

import dev.orrery.api.Cluster;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.rest.view.JsonViews;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "cluster",
    description = "Look at a cluster, through any of its nodes.",
    subcommands = ClusterCommands.Status.class)
public final class ClusterCommands {
  @Command(
      name = "status",
      description = "List the nodes, as the one that --server names sees them.")
  static final class Status implements CliCommand {
    @Override
    public void run(CliSession session) {
      List<Cluster.Node> nodes = session.list(engine -> engine.cluster().nodes());
      if (nodes.isEmpty()) {
        throw CommandFailure.because(
            "this engine is in no cluster, or has not joined yet; --server names a node");
      }
      session
          .results()
          .table(nodes, JsonViews::of, "address", "status", "reachable", "oldest", "self");
    }
  }
}
