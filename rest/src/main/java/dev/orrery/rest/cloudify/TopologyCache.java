package dev.orrery.rest.cloudify;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.support.Futures;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * Remembers the little that lists need of each deployment's topology, which takes far longer to
 * read. An entry names its topology's digest, so it is never out of date.
 */
final class TopologyCache {
  /** A node instance, before its state is read. */
  record Member(String id, String nodeId) {}

  /** What a topology says, in Cloudify's shapes. */
  record Outline(
      Digest topology,
      Value description,
      Value inputs,
      Value outputs,
      Value capabilities,
      Value workflows,
      Value.Dict settings,
      List<String> nodeIds,
      List<Member> members) {}

  /** The parts of a plan that a deployment shows as they are. */
  static final List<String> SETTINGS =
      List.of("groups", "scaling_groups", "policy_types", "policy_triggers");

  private final Deployments deployments;
  private final UnaryOperator<Topology> shown;

  /** Soft, since all inputs together may be larger than the heap. */
  private final Map<String, SoftReference<Outline>> outlines = new ConcurrentHashMap<>();

  /** Deployments of one blueprint have most of their outlines in common. */
  private final Map<Value, WeakReference<Value>> shared = new WeakHashMap<>();

  TopologyCache(Deployments deployments, UnaryOperator<Topology> shown) {
    this.shown = shown;
    this.deployments = deployments;
  }

  /** Those with one of these ids; with no id, all. */
  List<DeploymentSummary> summaries(List<String> ids) {
    if (!ids.isEmpty()) {
      return ids.stream()
          .distinct()
          .sorted()
          .flatMap(id -> Futures.find(deployments.summary(id)).stream())
          .toList();
    }
    List<DeploymentSummary> all = Futures.await(deployments.summaries());
    if (outlines.size() > all.size()) {
      outlines.keySet().retainAll(all.stream().map(each -> each.info().id()).collect(toSet()));
    }
    return all;
  }

  /** None if it has been deleted since it was listed. */
  Optional<Outline> find(DeploymentSummary deployment) {
    String id = deployment.info().id();
    Optional<Outline> known =
        Optional.ofNullable(outlines.get(id))
            .map(SoftReference::get)
            .filter(each -> each.topology().equals(deployment.topology()));
    if (known.isPresent()) {
      return known;
    }
    Optional<Outline> fresh =
        topologyOf(id).map(topology -> outline(deployment.topology(), topology));
    fresh.ifPresent(outline -> outlines.put(id, new SoftReference<>(outline)));
    return fresh;
  }

  Optional<Topology> topologyOf(String deploymentId) {
    return Futures.find(deployments.topology(deploymentId)).map(shown);
  }

  Outline of(DeploymentSummary deployment) {
    return find(deployment)
        .orElseThrow(() -> Refusal.notFound("the deployment has just been deleted"));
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
        topology.plan().nodes().keySet().stream().map(String::intern).toList(),
        topology.instances().stream()
            .map(each -> new Member(each.id(), each.nodeId().intern()))
            .toList());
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
