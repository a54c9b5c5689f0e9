package dev.orrery.persistence.store;

import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Recording;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The table {@code documents}. */
record SqlDocuments(Database database, RecordedWrites writes) implements Documents {
  static final RowChecksum CHECKSUM =
      new RowChecksum("documents", 2, List.of("kind", "id", "deployment_id", "content"));

  private static final int IDS_AT_ONCE = 100;
  private static final String SELECT_SOME =
      "SELECT * FROM documents WHERE kind = ? AND id IN (?" + ", ?".repeat(IDS_AT_ONCE - 1) + ")";

  static boolean add(Document document, SqlConnection sql) throws SQLException {
    Optional<String> owner = document.deploymentId();
    return (owner.isEmpty()
            || sql.number("SELECT COUNT(*) FROM deployments WHERE id = ?", owner.get()) > 0)
        && find(document.kind(), document.id(), sql).isEmpty()
        && sql.update(
                "INSERT INTO documents (kind, id, deployment_id, content, checksum) VALUES (?, ?, ?, ?, ?)",
                document.kind(),
                document.id(),
                owner.orElse(null),
                document.json(),
                checksumOf(document, document.json()))
            > 0;
  }

  private static int checksumOf(Document document, String json) {
    return CHECKSUM.of(document.kind(), document.id(), document.deploymentId().orElse(null), json);
  }

  static void removeOf(String deploymentId, SqlConnection sql) throws SQLException {
    sql.update("DELETE FROM documents WHERE deployment_id = ?", deploymentId);
  }

  private static Optional<Document> find(String kind, String id, SqlConnection sql)
      throws SQLException {
    return sql.first(
        "SELECT * FROM documents WHERE kind = ? AND id = ?", SqlDocuments::read, kind, id);
  }

  private static Document read(ResultSet row) throws SQLException {
    CHECKSUM.verify(row);
    return new Document(
        row.getString("kind"),
        row.getString("id"),
        Optional.ofNullable(row.getString("deployment_id")),
        row.getString("content"));
  }

  @Override
  public Documents with(Recording recording) {
    return new SqlDocuments(database, writes.with(recording));
  }

  @Override
  public String databaseName() {
    return database
        .read(
            sql ->
                sql.first(
                    "SELECT CURRENT_CATALOG || '.' || CURRENT_SCHEMA", row -> row.getString(1)))
        .orElseThrow();
  }

  @Override
  public boolean add(Document document) {
    return writes.write(sql -> add(document, sql));
  }

  @Override
  public boolean replace(String expectedJson, Document document) {
    String update =
        "UPDATE documents SET content = ?, checksum = ? WHERE kind = ? AND id = ? AND content = ?";
    return writes.write(
        sql -> {
          Optional<Document> stored = find(document.kind(), document.id(), sql);
          if (stored.isEmpty()) {
            return false;
          }
          String json = document.json();
          var checksum = checksumOf(stored.get(), json);
          return sql.update(update, json, checksum, document.kind(), document.id(), expectedJson)
              > 0;
        });
  }

  @Override
  public boolean remove(String kind, String id) {
    return writes.write(
        sql -> sql.update("DELETE FROM documents WHERE kind = ? AND id = ?", kind, id) > 0);
  }

  @Override
  public Optional<Document> get(String kind, String id) {
    return database.read(sql -> find(kind, id, sql));
  }

  @Override
  public List<Document> getAll(String kind, List<String> ids) {
    List<Document> found = new ArrayList<>();
    for (int from = 0; from < ids.size(); from += IDS_AT_ONCE) {
      List<String> some = ids.subList(from, Math.min(ids.size(), from + IDS_AT_ONCE));
      // The last id fills the list, so that the statement is always the same.
      Object[] values = new Object[1 + IDS_AT_ONCE];
      values[0] = kind;
      for (int at = 0; at < IDS_AT_ONCE; at++) {
        values[1 + at] = some.get(Math.min(at, some.size() - 1));
      }
      found.addAll(database.read(sql -> sql.list(SELECT_SOME, SqlDocuments::read, values)));
    }
    return found;
  }

  @Override
  public List<Document> list(String kind) {
    return database.read(
        sql ->
            sql.list(
                "SELECT * FROM documents WHERE kind = ? ORDER BY kind, id",
                SqlDocuments::read,
                kind));
  }

  @Override
  public void removeIf(String kind, Predicate<Document> test) {
    for (List<Document> page = pageAfter(kind, "");
        !page.isEmpty();
        page = pageAfter(kind, page.get(page.size() - 1).id())) {
      List<Document> picked = page.stream().filter(test).toList();
      if (!picked.isEmpty()) {
        writes.write(
            sql -> {
              for (Document each : picked) {
                sql.later("DELETE FROM documents WHERE kind = ? AND id = ?", kind, each.id());
              }
              return true;
            });
      }
    }
  }

  private List<Document> pageAfter(String kind, String id) {
    String query = "SELECT * FROM documents WHERE kind = ? AND id > ? ORDER BY kind, id LIMIT ?";
    return database.read(sql -> sql.list(query, SqlDocuments::read, kind, id, Database.PAGE_ROWS));
  }
}
