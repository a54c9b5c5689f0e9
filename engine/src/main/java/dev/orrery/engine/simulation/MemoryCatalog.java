package dev.orrery.engine.simulation;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.Notice;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The lists of a {@link MemoryStorage}. */
final class MemoryCatalog implements Catalog {
  private final Map<String, BlueprintInfo> blueprints = new TreeMap<>();
  private final Map<String, DeploymentSummary> deployments = new TreeMap<>();
  private final Map<String, ExecutionInfo> executions = new LinkedHashMap<>();

  /** Each with the count of its notices. */
  private final Map<Dependency, Long> dependencies =
      new TreeMap<>(
          Comparator.comparing(Dependency::consumerId)
              .thenComparing(Dependency::producerId)
              .thenComparing(Dependency::kind));

  void copyFrom(MemoryCatalog other) {
    blueprints.putAll(other.blueprints);
    deployments.putAll(other.deployments);
    executions.putAll(other.executions);
    dependencies.putAll(other.dependencies);
  }

  void apply(Listing listing) {
    if (listing instanceof Listing.PutDeployment put) {
      deployments.put(put.deployment().info().id(), put.deployment());
    } else if (listing instanceof Listing.PutExecution put) {
      executions.put(put.execution().id(), put.execution());
    } else if (listing instanceof Listing.AddDependency add) {
      dependencies.putIfAbsent(add.dependency(), 0L);
    } else if (listing instanceof Listing.RemoveDependencies remove) {
      dependencies.keySet().removeIf(each -> each.consumerId().equals(remove.consumerId()));
    } else if (listing instanceof Listing.Notify notify) {
      leaveNotices(notify.deploymentId());
    } else if (listing instanceof Listing.RemoveDeployment remove) {
      deployments.remove(remove.id());
      executions.values().removeIf(execution -> execution.deploymentId().equals(remove.id()));
    }
  }

  @Override
  public boolean addBlueprint(BlueprintInfo blueprint) {
    return blueprints.putIfAbsent(blueprint.id(), blueprint) == null;
  }

  @Override
  public void putBlueprint(BlueprintInfo blueprint) {
    blueprints.put(blueprint.id(), blueprint);
  }

  @Override
  public boolean removeBlueprint(String id) {
    return blueprints.remove(id) != null;
  }

  @Override
  public Optional<BlueprintInfo> blueprint(String id) {
    return Optional.ofNullable(blueprints.get(id));
  }

  @Override
  public List<BlueprintInfo> blueprints() {
    return List.copyOf(blueprints.values());
  }

  @Override
  public Optional<DeploymentSummary> summary(String id) {
    return Optional.ofNullable(deployments.get(id));
  }

  @Override
  public List<DeploymentSummary> summaries() {
    return List.copyOf(deployments.values());
  }

  @Override
  public Optional<ExecutionInfo> execution(String id) {
    return Optional.ofNullable(executions.get(id));
  }

  @Override
  public List<ExecutionInfo> executions() {
    return List.copyOf(executions.values());
  }

  @Override
  public List<ExecutionInfo> executionsOf(String deploymentId) {
    return where(executions.values(), each -> each.deploymentId().equals(deploymentId));
  }

  @Override
  public List<ExecutionInfo> executionsCausedBy(String executionId) {
    return where(executions.values(), each -> each.causedBy().equals(Optional.of(executionId)));
  }

  @Override
  public List<Dependency> dependencies() {
    return List.copyOf(dependencies.keySet());
  }

  @Override
  public List<Dependency> consumersOf(String producerId) {
    return where(dependencies.keySet(), each -> each.producerId().equals(producerId));
  }

  @Override
  public List<Dependency> producersOf(String consumerId) {
    return where(dependencies.keySet(), each -> each.consumerId().equals(consumerId));
  }

  @Override
  public List<Notice> notices() {
    return dependencies.entrySet().stream()
        .filter(each -> each.getValue() > 0)
        .map(each -> new Notice(each.getKey(), each.getValue()))
        .toList();
  }

  @Override
  public List<Notice> noticesAbout(String deploymentId) {
    return where(notices(), each -> touches(each.dependency(), deploymentId));
  }

  private static boolean touches(Dependency dependency, String id) {
    return dependency.consumerId().equals(id) || dependency.producerId().equals(id);
  }

  @Override
  public void leaveNotices(String id) {
    dependencies.replaceAll(
        (each, count) -> {
          boolean byFunction = each.kind() == Dependency.Kind.FUNCTION;
          boolean affected = byFunction ? each.producerId().equals(id) : touches(each, id);
          return affected ? count + 1 : count;
        });
  }

  @Override
  public void dismiss(Notice notice) {
    dependencies.replace(notice.dependency(), notice.count(), 0L);
  }

  @Override
  public List<ExecutionInfo> unfinishedExecutions() {
    return where(executions.values(), each -> !each.status().hasEnded());
  }

  private static <T> List<T> where(Collection<T> all, Predicate<T> test) {
    return all.stream().filter(test).toList();
  }
}
