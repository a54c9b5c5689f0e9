package dev.orrery.engine.read.replay;

import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ReferencedContent;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.journal.Versioned;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;

/**
 * All that readers need of the events up to a seal, once those are archived. Unlike a snapshot it
 * cannot be made again, so it and the states in it are a stored form.
 *
 * @param instances every one that has journaled anything
 * @param created the instances whose latest install got past its create operation
 * @param topologyChanges the executions that changed the topology since the last one that did so
 *     and succeeded, oldest first
 */
public record Baseline(
    Deployment deployment,
    SortedMap<String, Versioned<Instance>> instances,
    SortedSet<String> created,
    List<Execution> topologyChanges) {
  static final Baseline NONE =
      new Baseline(
          Deployment.NONE, Collections.emptySortedMap(), Collections.emptySortedSet(), List.of());

  public byte[] stored() {
    return StoredJson.write(this);
  }

  public Digest digest() {
    return Digest.of(stored());
  }

  /** The executions that it remembers. */
  public List<Execution> executions() {
    return Stream.concat(topologyChanges.stream(), deployment.latest().stream()).toList();
  }

  /** The content that it names, with that of the deployment's revision last. */
  public List<ReferencedContent> references() {

    List<ReferencedContent> all = new ArrayList<>();
    instances.values().stream()
        .map(Versioned::state)
        .flatMap(each -> PlanRevision.madeUnder(each.state(), each.systemProperties()).stream())
        .distinct()
        .map(
            made ->
                new Revision(
                    made.blueprint().id(),
                    made.blueprint().plan(),
                    made.topology(),
                    made.blueprint().files()))
        .forEach(revision -> all.add(ReferencedContent.of(revision)));
    for (Execution execution : executions()) {
      all.add(ReferencedContent.ofTopology(execution.topology()));
      execution.phases().forEach(phase -> all.add(ReferencedContent.of(phase)));
    }
    deployment.history().all().forEach(each -> all.add(ReferencedContent.of(each.content())));
    return all;
  }
}
