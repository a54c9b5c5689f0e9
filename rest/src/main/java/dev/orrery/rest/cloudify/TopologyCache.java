package dev.orrery.rest.cloudify;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.support.Futures;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;

/**
 * Remembers what lists show of the topologies that were listed last, which take far longer to read.
 * An entry names its topology's digest, so it is never out of date.
 */
final class TopologyCache {
  private static final int MOST = 4 * ListPage.USUAL_SIZE;

  /** What a topology says, in Cloudify's shapes. */
  record Outline(
      Digest topology,
      Value description,
      Value inputs,
      Value outputs,
      Value capabilities,
      Value workflows,
      Value.Dict settings,
      Value.Dict nodes) {}

  /** The parts of a plan that a deployment shows as they are. */
  static final List<String> SETTINGS =
      List.of("groups", "scaling_groups", "policy_types", "policy_triggers");

  private final Deployments deployments;
  private final UnaryOperator<Topology> shown;

  /** Soft, since all inputs together may be larger than the heap. */
  private final Map<String, SoftReference<Outline>> outlines =
      Collections.synchronizedMap(new LruMap<>(MOST));

  /** Deployments of one blueprint have most of their outlines in common. */
  private final Map<Value, WeakReference<Value>> shared = new WeakHashMap<>();

  TopologyCache(Deployments deployments, UnaryOperator<Topology> shown) {
    this.shown = shown;
    this.deployments = deployments;
  }

  Outline of(DeploymentSummary deployment) {
    return of(deployment.info().id(), deployment.topology());
  }

  /** It is refused as not found if the deployment has been deleted since it was listed. */
  Outline of(String deploymentId, Digest topology) {
    Outline known =
        Optional.ofNullable(outlines.get(deploymentId)).map(SoftReference::get).orElse(null);
    if (known != null && known.topology().equals(topology)) {
      return known;
    }
    Outline fresh =
        outline(topology, shown.apply(Futures.await(deployments.topology(deploymentId))));
    outlines.put(deploymentId, new SoftReference<>(fresh));
    return fresh;
  }

  private Outline outline(Digest digest, Topology topology) {
    Value.Dict plan = CloudifyJson.of(topology.plan());
    List<Value> workflows = new ArrayList<>();
    ((Value.Dict) plan.get("workflows").orElseThrow())
        .entries()
        .forEach(
            (name, workflow) ->
                workflows.add(
                    Value.Dict.EMPTY.with("name", Value.of(name)).withAll((Value.Dict) workflow)));
    return new Outline(
        digest,
        share(plan.get("description").orElseThrow()),
        topology.inputs(),
        share(plan.get("outputs").orElseThrow()),
        share(plan.get("capabilities").orElseThrow()),
        share(new Value.Items(workflows)),
        (Value.Dict) share(settingsOf(plan)),
        (Value.Dict) share(nodesOf(plan)));
  }

  private static Value.Dict nodesOf(Value.Dict plan) {
    Map<String, Value> byId = new LinkedHashMap<>();
    for (Value node : ((Value.Items) plan.get("nodes").orElseThrow()).values()) {
      byId.put(((Value.Dict) node).get("id").orElseThrow().display(), node);
    }
    return new Value.Dict(byId);
  }

  private static Value.Dict settingsOf(Value.Dict plan) {
    Map<String, Value> kept = new LinkedHashMap<>(plan.entries());
    kept.keySet().retainAll(SETTINGS);
    return new Value.Dict(kept);
  }

  private synchronized Value share(Value value) {
    return requireNonNullElse(shared.computeIfAbsent(value, WeakReference::new).get(), value);
  }
}
