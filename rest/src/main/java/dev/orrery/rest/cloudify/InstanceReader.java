package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;
import static java.util.stream.Collectors.toMap;

import dev.orrery.api.Deployments;
import dev.orrery.api.NodeInstanceInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads instances for one request: a few one by one, and then a whole deployment's at once. */
final class InstanceReader {
  private static final int MOST_SINGLY = 4;

  private final Deployments deployments;
  private final Map<String, NodeInstanceInfo> single = new HashMap<>();
  private final RequestCache<Map<String, NodeInstanceInfo>> whole;

  InstanceReader(Deployments deployments) {
    this.deployments = deployments;
    whole =
        new RequestCache<>(
            id ->
                await(deployments.instances(id)).stream()
                    .collect(toMap(NodeInstanceInfo::id, each -> each)));
  }

  /** None if it has been removed since it was listed. */
  Optional<NodeInstanceInfo> read(String deploymentId, String instanceId) {
    String key = deploymentId + "/" + instanceId;
    if (!single.containsKey(key) && single.size() < MOST_SINGLY) {
      single.put(key, await(deployments.instance(deploymentId, instanceId)));
    }
    return Optional.ofNullable(single.get(key))
        .or(() -> Optional.ofNullable(whole.apply(deploymentId).get(instanceId)));
  }
}
