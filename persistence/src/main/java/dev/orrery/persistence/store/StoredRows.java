package dev.orrery.persistence.store;

import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.journal.EventTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Checks the rows of any table, for whoever reads them all. */
public final class StoredRows {
  private static final List<RowChecksum> CHECKSUMS =
      List.of(
          EventTable.CHECKSUM,
          CatalogTables.BLUEPRINTS.checksum(),
          CatalogTables.DEPLOYMENTS.checksum(),
          CatalogTables.EXECUTIONS.checksum(),
          DependencyTable.CHECKSUM,
          SqlSafe.KEYS.checksum(),
          SqlSafe.SECRETS.checksum(),
          SqlDocuments.CHECKSUM,
          SqlWorkFiles.FILES,
          SqlWorkFiles.PARTS);

  private StoredRows() {}

  /** Refuses the current row, of all the table's columns, if it is damaged. */
  public static void verify(String table, ResultSet row) throws SQLException {
    if (table.equals("blob_parts")) {
      // Each part ends with zlib's checksum.
      var unused =
          CompressedParts.inflate(
              row.getBytes("deflated"), "the stored content " + row.getString("digest"));
    }
    for (RowChecksum checksum : CHECKSUMS) {
      if (checksum.table().equals(table)) {
        checksum.verify(row);
      }
    }
  }
}
