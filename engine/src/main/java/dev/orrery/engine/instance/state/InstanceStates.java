package dev.orrery.engine.instance.state;

import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.store.journal.Versioned;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The last durable state of each instance of one deployment, for those who read: functions, plugins
 * and workflows. An instance writes its own entry before it tells anyone of a change, so whoever
 * has heard of the change sees it here.
 */
public final class InstanceStates implements RuntimeFacts {
  public static final Versioned<Instance> UNTOUCHED = new Versioned<>(Instance.NEW, 0);

  private final Map<String, Versioned<Instance>> instances;
  private final Map<String, TargetReadLocks> readLocks = new ConcurrentHashMap<>();

  /** By instance, the ends whose readers wait until its attempt's changes are settled. */
  private final Map<String, List<String>> unsettled = new ConcurrentHashMap<>();

  /** By instance, its progress in an execution that others have since followed. */
  private final Map<String, Map<SegmentId, SegmentProgress>> recalled = new ConcurrentHashMap<>();

  public InstanceStates(Map<String, Versioned<Instance>> replayed) {
    instances = new ConcurrentHashMap<>(replayed);
    replayed.forEach((id, versioned) -> noteProposal(id, versioned.state()));
  }

  public Instance of(String instanceId) {
    return versioned(instanceId).state();
  }

  public Versioned<Instance> versioned(String instanceId) {
    return instances.getOrDefault(instanceId, UNTOUCHED);
  }

  /** How far an instance has come in a segment, whether it remembers that or it was recalled. */
  public SegmentProgress progressOf(String instanceId, SegmentId segment) {
    SegmentProgress earlier =
        recalled.getOrDefault(instanceId, Map.of()).getOrDefault(segment, SegmentProgress.NONE);
    return of(instanceId).progress().getOrDefault(segment, earlier);
  }

  public void recall(String instanceId, SegmentId segment, SegmentProgress progress) {
    recalled.computeIfAbsent(instanceId, any -> new ConcurrentHashMap<>()).put(segment, progress);
  }

  /** The entries as they are now. */
  public Map<String, Versioned<Instance>> copy() {
    return new HashMap<>(instances);
  }

  /** The queue of the relationship operations that read this instance as their target. */
  public TargetReadLocks readLocksAt(String instanceId) {
    return readLocks.computeIfAbsent(instanceId, any -> new TargetReadLocks());
  }

  public Value.Dict propertiesOf(String instanceId) {
    return of(instanceId).properties();
  }

  @Override
  public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
    return path.find(propertiesOf(instanceId));
  }

  @Override
  public String state(String instanceId) {
    return of(instanceId).state().label();
  }

  public void publish(String instanceId, Versioned<Instance> state) {
    instances.put(instanceId, state);
    noteProposal(instanceId, state.state());
  }

  private void noteProposal(String instanceId, Instance state) {
    if (state.proposal().isPresent()) {
      unsettle(instanceId, state.proposal().get().otherId());
    } else if (!unsettled.isEmpty()) {
      Optional.ofNullable(unsettled.remove(instanceId))
          .ifPresent(ends -> ends.forEach(end -> readLocksAt(end).settledBy(instanceId)));
    }
  }

  /** Keeps readers from both ends until the instance next publishes a state with no proposal. */
  public void unsettle(String instanceId, String otherId) {
    List<String> ends = List.of(instanceId, otherId);
    if (unsettled.putIfAbsent(instanceId, ends) == null) {
      ends.forEach(end -> readLocksAt(end).unsettledBy(instanceId));
    }
  }
}
