package dev.orrery.persistence.store;

import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.Snapshots;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The table {@code snapshot_parts}. */
record SqlSnapshots(Database database) implements Snapshots {
  private static final String INSERT =
      "INSERT INTO snapshot_parts (deployment_key, part, deflated) VALUES (?, ?, ?)";

  private static final String OF_DEPLOYMENT =
      "SELECT deflated FROM snapshot_parts WHERE deployment_key = ? ORDER BY deployment_key, part";

  @Override
  public void put(String key, byte[] content) {
    List<byte[]> parts = CompressedParts.split(content);
    database.write(sql -> replace(key, parts, sql));
  }

  @Override
  public Optional<byte[]> get(String key) {
    List<byte[]> parts = database.read(sql -> sql.list(OF_DEPLOYMENT, row -> row.getBytes(1), key));
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    parts.forEach(
        part -> content.writeBytes(CompressedParts.inflate(part, "the snapshot of " + key)));
    return parts.isEmpty() ? Optional.empty() : Optional.of(content.toByteArray());
  }

  private static int replace(String key, List<byte[]> parts, SqlConnection sql)
      throws SQLException {
    sql.update("DELETE FROM snapshot_parts WHERE deployment_key = ?", key);
    for (int part = 0; part < parts.size(); part++) {
      sql.update(INSERT, key, part, parts.get(part));
    }
    return parts.size();
  }
}
