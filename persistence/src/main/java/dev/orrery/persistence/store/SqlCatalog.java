package dev.orrery.persistence.store;

import static dev.orrery.persistence.store.CatalogTables.BLUEPRINTS;
import static dev.orrery.persistence.store.CatalogTables.DEPLOYMENTS;
import static dev.orrery.persistence.store.CatalogTables.EXECUTIONS;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.Notice;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The catalog's questions and changes. */
final class SqlCatalog implements Catalog {
  private final Database database;

  SqlCatalog(Database database) {
    this.database = database;
  }

  static void apply(Listing listing, Sql sql) throws SQLException {
    if (listing instanceof Listing.PutDeployment put) {
      DEPLOYMENTS.put(put.deployment(), sql);
    } else if (listing instanceof Listing.PutExecution put) {
      EXECUTIONS.put(put.execution(), sql);
    } else if (listing instanceof Listing.AddDependency add) {
      DependencyTable.add(add.dependency(), sql);
    } else if (listing instanceof Listing.RemoveDependencies remove) {
      DependencyTable.removeOf(remove.consumerId(), sql);
    } else if (listing instanceof Listing.Notify notify) {
      DependencyTable.notifyAbout(notify.deploymentId(), sql);
    } else if (listing instanceof Listing.RemoveDeployment remove) {
      DEPLOYMENTS.remove("id", remove.id(), sql);
      EXECUTIONS.remove("deployment_id", remove.id(), sql);
    } else {
      throw new IllegalArgumentException("the catalog has no table for " + listing);
    }
  }

  @Override
  public boolean addBlueprint(BlueprintInfo blueprint) {
    return database.writeDurably(sql -> BLUEPRINTS.add(blueprint, sql));
  }

  @Override
  public void putBlueprint(BlueprintInfo blueprint) {
    database.writeDurably(sql -> BLUEPRINTS.put(blueprint, sql));
  }

  @Override
  public boolean removeBlueprint(String id) {
    return database.writeDurably(sql -> BLUEPRINTS.remove("id", id, sql));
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
  public Optional<DeploymentInfo> deployment(String id) {
    return database.read(sql -> DEPLOYMENTS.find(id, sql));
  }

  @Override
  public List<DeploymentInfo> deployments() {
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
  public void dismiss(Notice notice) {
    database.write(sql -> DependencyTable.dismiss(notice, sql));
  }

  @Override
  public List<ExecutionInfo> unfinishedExecutions() {
    return database.read(sql -> EXECUTIONS.where("has_ended", false, sql));
  }
}
