package dev.orrery.engine.revision;

import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.RevisionInfo;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.NumberedRevision;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.deployment.RevisionHistory;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.ChangedSecrets;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Puts a deployment's revisions, and each instance's, into the form that users see. It may block.
 */
public final class RevisionReader {
  private final StateLoader stateLoader;
  private final ContentStore contents;
  private final Vault vault;
  private final SecretMarks marks;
  private final StampedCache<RevisionHistory> histories = new StampedCache<>();

  public RevisionReader(
      StateLoader stateLoader, ContentStore contents, Vault vault, SecretMarks marks) {
    this.stateLoader = stateLoader;
    this.contents = contents;
    this.vault = vault;
    this.marks = marks;
  }

  public List<RevisionInfo> historyOf(String id) {
    List<RevisionInfo> all = new ArrayList<>();
    Optional<Revision> before = Optional.empty();
    for (NumberedRevision each : stateLoader.deploymentOf(id).orMissing(id).history().all()) {
      Revision content = each.content();
      all.add(
          new RevisionInfo(
              each.number(),
              content.blueprintId(),
              (Value.Dict) Sensitives.mask(vault.of(id).mark(inputsOf(content))),
              before.map(older -> changesBetween(older, content)).orElse(List.of()),
              each.restores(),
              each.createdBy(),
              each.reason(),
              each.createdAt(),
              each.outcome(),
              each.executionId()));
      before = Optional.of(content);
    }
    return all;
  }

  private List<String> changesBetween(Revision older, Revision newer) {
    List<String> changes = new ArrayList<>();
    if (!older.plan().equals(newer.plan())) {
      changes.add("plan");
    }
    if (!older.files().equals(newer.files())) {
      changes.add("files");
    }
    Value.Dict was = inputsOf(older);
    Value.Dict is = inputsOf(newer);
    was.withAll(is).entries().keySet().stream()
        .filter(name -> !was.get(name).equals(is.get(name)))
        .forEach(name -> changes.add("input " + name));
    return changes;
  }

  private Value.Dict inputsOf(Revision revision) {
    return contents.layout(revision.topology()).topology().inputs();
  }

  /** By instance id. */
  public Map<String, InstanceRevision> instancesOf(String id) {
    DeploymentReplay replay = stateLoader.of(id);
    Deployment state = replay.deployment().orMissing(id);
    Map<String, Instance> instances = new HashMap<>();
    contents
        .layout(state.topology())
        .instances()
        .forEach(each -> instances.put(each.id(), replay.instance(each.id())));
    return revisionsOf(instances, state.history(), marks.of(id, replay::instance));
  }

  /**
   * The same, of some instances whose states are at hand.
   *
   * @param stamps by deployment, something that changes with each of its events. Its revisions are
   *     read again only then
   */
  public Map<String, InstanceRevision> instancesOf(
      Map<String, Map<String, Instance>> byDeployment, Map<String, ?> stamps) {
    Map<String, ChangedSecrets> secrets = marks.ofSome(byDeployment);
    Map<String, InstanceRevision> all = new HashMap<>();
    byDeployment.forEach(
        (id, instances) -> {
          Supplier<RevisionHistory> load = () -> stateLoader.deploymentOf(id).history();
          Object stamp = stamps.get(id);
          all.putAll(
              revisionsOf(
                  instances,
                  stamp == null ? load.get() : histories.get(id, stamp, load),
                  secrets.getOrDefault(id, ChangedSecrets.NONE)));
        });
    return all;
  }

  private static Map<String, InstanceRevision> revisionsOf(
      Map<String, Instance> instances, RevisionHistory history, ChangedSecrets secrets) {
    Map<String, InstanceRevision> all = new HashMap<>();
    instances.forEach(
        (instanceId, instance) ->
            all.put(
                instanceId,
                // A deployment that has just been purged has no history.
                instance.state().isLive() && !history.all().isEmpty()
                    ? revisionOf(instance, history, secrets, instanceId)
                    : InstanceRevision.NONE));
    return all;
  }

  private static InstanceRevision revisionOf(
      Instance instance, RevisionHistory history, ChangedSecrets secrets, String instanceId) {
    int current = history.current().number();
    int number =
        madeUnder(instance).flatMap(history::find).map(NumberedRevision::number).orElse(current);
    List<String> reasons = new ArrayList<>();
    if (number != current && CurrentInstances.saysOutdated(instance.systemProperties())) {
      reasons.add("revision %d defines it otherwise".formatted(current));
    } else if (PendingInstanceWork.saysUnfinished(instance.systemProperties())) {
      reasons.add("an execution has left work to do on it");
    }
    secrets.describe(instanceId).ifPresent(reasons::add);
    return new InstanceRevision(
        Optional.of(number),
        Optional.of(String.join(", and ", reasons)).filter(text -> !text.isEmpty()),
        secrets.of(instanceId));
  }

  static Optional<PlanRevision> madeUnder(Instance instance) {
    return PlanRevision.madeUnder(instance.state(), instance.systemProperties());
  }
}
