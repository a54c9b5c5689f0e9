package dev.orrery.app.cli.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Deployments;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.RevisionViews;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.Map;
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

  /** An instance, with the revision that it is at. */
  record Found(NodeInstanceInfo info, InstanceRevision revision) {}

  static Value.Dict view(Found instance) {
    return Sensitives.reveal(SharedViews.instance().of(instance.info()))
        .withAll(RevisionViews.ofInstance().of(instance.revision()));
  }

  Stream<Found> instances(CliSession session) {
    Stream<String> ids =
        deployment.isPresent()
            ? deployment.stream()
            : session.list(engine -> engine.deployments().list()).stream().map(DeploymentInfo::id);
    return ids.flatMap(id -> instancesOf(id, session));
  }

  private static Stream<Found> instancesOf(String id, CliSession session) {
    Deployments deployments = session.engine().deployments();
    List<NodeInstanceInfo> all = session.await(deployments.instances(id));
    Map<String, InstanceRevision> revisions = session.await(deployments.instanceRevisions(id));
    return all.stream()
        .map(each -> new Found(each, revisions.getOrDefault(each.id(), InstanceRevision.NONE)));
  }
}
