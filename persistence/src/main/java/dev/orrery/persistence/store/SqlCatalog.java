package dev.orrery.persistence.store;

import static dev.orrery.persistence.store.CatalogTables.BLUEPRINTS;
import static dev.orrery.persistence.store.CatalogTables.DEPLOYMENTS;
import static dev.orrery.persistence.store.CatalogTables.EXECUTIONS;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.persistence.database.Database;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Notice;
import dev.orrery.spi.storage.Recording;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The catalog's questions and changes. */
record SqlCatalog(Database database, RecordedWrites writes) implements Catalog {
  @Override
  public Catalog with(Recording recording) {
    return new SqlCatalog(database, writes.with(recording));
  }

  @Override
  public boolean addBlueprint(BlueprintInfo blueprint) {
    return writes.write(sql -> BLUEPRINTS.add(blueprint, sql));
  }

  @Override
  public void putBlueprint(BlueprintInfo blueprint) {
    writes.write(sql -> BLUEPRINTS.put(blueprint, sql));
  }

  @Override
  public boolean removeBlueprint(String id) {
    return writes.write(sql -> BLUEPRINTS.remove("id", id, sql));
  }

  @Override
  public Optional<BlueprintInfo> blueprint(String id) {
    return database.read(sql -> BLUEPRINTS.find(id, sql));
  }

  @Override
  public List<BlueprintInfo> blueprints() {
    return database.read(BLUEPRINTS::all);
  }

  @Override
  public Optional<DeploymentSummary> summary(String id) {
    return database.read(sql -> DEPLOYMENTS.find(id, sql));
  }

  @Override
  public List<DeploymentSummary> summaries() {
    return database.read(DEPLOYMENTS::all);
  }

  @Override
  public Optional<ExecutionInfo> execution(String id) {
    return database.read(sql -> EXECUTIONS.find(id, sql));
  }

  @Override
  public List<ExecutionInfo> executions() {
    return database.read(EXECUTIONS::all);
  }

  @Override
  public List<ExecutionInfo> executionsOf(String deploymentId) {
    return database.read(sql -> EXECUTIONS.where("deployment_id", deploymentId, sql));
  }

  @Override
  public List<ExecutionInfo> executionsCausedBy(String executionId) {
    return database.read(sql -> EXECUTIONS.where("caused_by", executionId, sql));
  }

  @Override
  public List<Dependency> dependencies() {
    return dependenciesWhere("TRUE");
  }

  @Override
  public List<Dependency> consumersOf(String producerId) {
    return dependenciesWhere("producer_id = ?", producerId);
  }

  @Override
  public List<Dependency> producersOf(String consumerId) {
    return dependenciesWhere("consumer_id = ?", consumerId);
  }

  private List<Dependency> dependenciesWhere(String condition, Object... values) {
    return database.read(sql -> DependencyTable.where(condition, sql, values)).stream()
        .map(Notice::dependency)
        .toList();
  }

  @Override
  public List<Notice> notices() {
    return database.read(sql -> DependencyTable.where("notices > 0", sql));
  }

  @Override
  public List<Notice> noticesAbout(String id) {
    return database.read(
        sql ->
            Stream.concat(
                    DependencyTable.where("notices > 0 AND consumer_id = ?", sql, id).stream(),
                    DependencyTable.where("notices > 0 AND producer_id = ?", sql, id).stream())
                .toList());
  }

  @Override
  public void leaveNotices(String deploymentId) {
    database.write(sql -> DependencyTable.notifyAbout(deploymentId, sql));
  }

  @Override
  public void dismiss(Notice notice) {
    database.write(sql -> DependencyTable.dismiss(notice, sql));
  }

  @Override
  public List<ExecutionInfo> unfinishedExecutions() {
    return database.read(sql -> EXECUTIONS.where("has_ended", false, sql));
  }
}
