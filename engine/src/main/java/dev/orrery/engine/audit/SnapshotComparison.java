package dev.orrery.engine.audit;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.Difference.Kind;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.audit.change.ValueChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Compares two snapshots. Maps are compared key by key, and any other value as a whole. */
final class SnapshotComparison {
  private final List<Difference> found = new ArrayList<>();

  private SnapshotComparison() {}

  static List<Difference> between(Snapshot from, Snapshot to) {
    SnapshotComparison all = new SnapshotComparison();
    all.compare(Kind.STATE, from, to, each -> Value.of(each.deployment().state().label()));
    all.compare(Kind.INPUT, from, to, each -> each.topology().inputs());
    Map<String, NodeInstanceInfo> before = byId(from);
    Map<String, NodeInstanceInfo> after = byId(to);
    for (String id : keysOf(before, after)) {
      all.compare(id, Optional.ofNullable(before.get(id)), Optional.ofNullable(after.get(id)));
    }
    all.compare(Kind.OUTPUT, from, to, each -> each.outputs().values());
    all.compare(Kind.CAPABILITY, from, to, each -> each.capabilities().values());
    return List.copyOf(all.found);
  }

  private void compare(Kind kind, Snapshot from, Snapshot to, Function<Snapshot, Value> part) {
    compare(kind, Optional.empty(), Optional.of(part.apply(from)), Optional.of(part.apply(to)));
  }

  private void compare(String id, Optional<NodeInstanceInfo> from, Optional<NodeInstanceInfo> to) {
    Function<NodeInstanceInfo, Value> state = each -> Value.of(each.state().label());
    compare(Kind.STATE, Optional.of(id), from.map(state), to.map(state));
    compare(Kind.RUNTIME_PROPERTY, Optional.of(id), propertiesOf(from), propertiesOf(to));
  }

  private void compare(Kind kind, Optional<String> id, Optional<Value> from, Optional<Value> to) {
    for (ValueChange change : ValueChange.between(from, to)) {
      found.add(new Difference(kind, id, change.path(), change.before(), change.after()));
    }
  }

  private static Optional<Value> propertiesOf(Optional<NodeInstanceInfo> instance) {
    return Optional.of(instance.map(NodeInstanceInfo::runtimeProperties).orElse(Value.Dict.EMPTY));
  }

  private static Map<String, NodeInstanceInfo> byId(Snapshot snapshot) {
    Map<String, NodeInstanceInfo> instances = new LinkedHashMap<>();
    snapshot.instances().forEach(instance -> instances.put(instance.id(), instance));
    return instances;
  }

  private static Set<String> keysOf(Map<String, ?> one, Map<String, ?> other) {
    Set<String> keys = new LinkedHashSet<>(one.keySet());
    keys.addAll(other.keySet());
    return keys;
  }
}
