package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.SharedViews;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Finds node instances in the deployment that {@code -d} names, or in all. */
final class InstanceSearch {
  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment (default: all).")
  Optional<String> deployment = Optional.empty();

  static Value.Dict view(NodeInstanceInfo instance) {
    return Sensitives.reveal(SharedViews.instance().of(instance));
  }

  Stream<NodeInstanceInfo> instances(CliSession session) {
    Stream<String> ids =
        deployment.isPresent()
            ? deployment.stream()
            : session.list(engine -> engine.deployments().list()).stream().map(DeploymentInfo::id);
    return ids.flatMap(id -> session.await(session.engine().deployments().instances(id)).stream());
  }
}
