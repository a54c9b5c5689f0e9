package dev.orrery.engine.simulation;

import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The resources that a store's operations have made, as its journal tells. It finds each that is
 * created twice, destroyed without being asked for, or forgotten.
 */
public final class ResourceLedger {
  private final Map<String, DeploymentResources> byKey = new LinkedHashMap<>();
  private Set<String> replaced = Set.of();
  private int read;

  /** One that goes its own way from here, with a copy of the store. */
  public ResourceLedger copy() {
    ResourceLedger copy = new ResourceLedger();
    byKey.forEach((key, resources) -> copy.byKey.put(key, resources.copy()));
    copy.replaced = replaced;
    copy.read = read;
    return copy;
  }

  /**
   * Takes the journal so far as given: what went wrong in it is not held against what follows.
   *
   * @param added the names of the user's own workflows, which may replace built-in ones
   */
  public void begin(MemoryStorage storage, Set<String> added) {
    replaced = Set.copyOf(added);
    var unused = afterExecutions(storage);
  }

  /** What has gone wrong in the rows that were written since the last call. */
  public List<String> afterWrites(MemoryStorage storage) {
    List<String> problems = new ArrayList<>();
    for (List<JournalRow> rows = storage.rows(); read < rows.size(); read++) {
      JournalRow row = rows.get(read);
      DeploymentResources own =
          byKey.computeIfAbsent(
              StreamNames.keyOf(row.stream()),
              key -> new DeploymentResources(storage.startOf(key), storage.blobs()));
      for (String id : own.apply(storage.entryOf(row), storage.blobs(), problems::add)) {
        objection(own, id, DeletionGrounds.Found.NOTHING)
            .ifPresent(
                workflow ->
                    problems.add(
                        "destroyed unasked: %s deleted the resource of %s, and had no reason to"
                            .formatted(workflow, id)));
      }
    }
    return problems;
  }

  /** The same, and where the instances' states are untrue now that nothing runs. */
  public List<String> afterExecutions(MemoryStorage storage) {
    List<String> problems = afterWrites(storage);
    byKey.values().forEach(each -> each.reconcile(problems::add));
    return problems;
  }

  /**
   * The workflow that should have left an instance alone: its deployment's, or that of a parent
   * which has set that one off.
   */
  private Optional<String> objection(
      DeploymentResources own, String id, DeletionGrounds.Found inside) {
    DeletionGrounds grounds = own.grounds();
    DeletionGrounds.Found found = inside.and(grounds.about(own.withContainers(id)));
    ExecutionSpec spec = grounds.spec();
    if (!replaced.contains(spec.workflowId()) && !grounds.allow(found)) {
      return Optional.of(spec.workflowId());
    }
    return byKey.values().stream()
        .filter(parent -> spec.causedBy().filter(parent::isRunning).isPresent())
        .flatMap(
            parent -> parent.holdersOf(own).flatMap(it -> objection(parent, it, found).stream()))
        .findFirst();
  }
}
