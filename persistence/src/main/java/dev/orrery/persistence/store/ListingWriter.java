package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.journal.RemovedSeals;
import dev.orrery.spi.storage.Listing;
import java.sql.SQLException;

/** Applies what follows from an event, in that event's transaction. */
final class ListingWriter {
  private ListingWriter() {}

  static void apply(Listing listing, SqlConnection sql) throws SQLException {
    if (listing instanceof Listing.PutDeployment put) {
      CatalogTables.DEPLOYMENTS.put(put.deployment(), sql);
    } else if (listing instanceof Listing.PutExecution put) {
      CatalogTables.EXECUTIONS.put(put.execution(), sql);
    } else if (listing instanceof Listing.AddDependency add) {
      DependencyTable.add(add.dependency(), sql);
    } else if (listing instanceof Listing.RemoveDependencies remove) {
      DependencyTable.removeOf(remove.consumerId(), sql);
    } else if (listing instanceof Listing.Notify notify) {
      DependencyTable.notifyAbout(notify.deploymentId(), sql);
    } else if (listing instanceof Listing.AddDocument add) {
      SqlDocuments.add(add.document(), sql);
    } else if (listing instanceof Listing.RemoveDeployment remove) {
      CatalogTables.DEPLOYMENTS.remove("id", remove.id(), sql);
      CatalogTables.EXECUTIONS.remove("deployment_id", remove.id(), sql);
      SqlDocuments.removeOf(remove.id(), sql);
    } else {
      purge((Listing.Purge) listing, sql);
    }
  }

  private static void purge(Listing.Purge purge, SqlConnection sql) throws SQLException {
    sql.flush();
    RemovedSeals.keep(purge.key(), Long.MAX_VALUE, sql);
    sql.update("DELETE FROM event_journal WHERE deployment_key = ?", purge.key());
    sql.update("DELETE FROM snapshot_parts WHERE deployment_key = ?", purge.key());
    sql.update("DELETE FROM data_keys WHERE id = ?", purge.key());
    for (String executionId : purge.executionIds()) {
      sql.update("DELETE FROM log_lines WHERE execution_id = ?", executionId);
    }
    for (Digest digest : purge.content()) {
      sql.update("DELETE FROM blob_parts WHERE digest = ?", digest.hex());
    }
  }
}
