package dev.orrery.persistence.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.journal.ActTable;
import dev.orrery.spi.storage.StoredEvent;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Begins the record of a store of format 1, which had no acts, with what that store holds. */
public final class ExistingObjects {
  private static final Requester MIGRATION = Requester.named("(migration)");

  /** Deleted deployments are in no list, and their histories count too. */
  private static final String CREATIONS =
      """
      SELECT ordering, event_payload FROM event_journal
      WHERE ordering > ? AND sequence_number = 1 AND event_ser_manifest = 'deployment-created'
      ORDER BY ordering LIMIT ?
      """;

  private record Creation(long position, String payload) {}

  private final SqlConnection sql;
  private final Instant now = Instant.now();

  private ExistingObjects(SqlConnection sql) {
    this.sql = sql;
  }

  public static void register(SqlConnection sql) throws SQLException {
    ExistingObjects store = new ExistingObjects(sql);
    store.register(Act.Subject.BLUEPRINT, "blueprints");
    store.register(Act.Subject.SECRET, "secrets");
    for (Act.Subject subject :
        List.of(Act.Subject.PLUGIN, Act.Subject.SCHEDULE, Act.Subject.USER, Act.Subject.TOKEN)) {
      store.register(subject, "documents WHERE kind = ?", subject.label());
    }
    store.registerDeployments();
  }

  private void register(Act.Subject subject, String rows, Object... values) throws SQLException {
    for (String id :
        sql.list("SELECT id FROM " + rows + " ORDER BY id", row -> row.getString(1), values)) {
      append(subject, id);
    }
  }

  private void registerDeployments() throws SQLException {
    for (List<Creation> page = creationsAfter(0);
        !page.isEmpty();
        page = creationsAfter(page.get(page.size() - 1).position())) {
      for (Creation creation : page) {
        Optional<String> id = idIn(creation.payload());
        if (id.isPresent()) {
          append(Act.Subject.DEPLOYMENT, id.get());
        }
      }
    }
  }

  private List<Creation> creationsAfter(long position) throws SQLException {
    return sql.list(
        CREATIONS,
        row -> new Creation(row.getLong(1), new String(row.getBytes(2), UTF_8)),
        position,
        Database.PAGE_ROWS);
  }

  /** One damaged history must not keep the store from opening. An audit names it. */
  private static Optional<String> idIn(String payload) {
    try {
      return new StoredEvent("deployment-created", payload, List.of())
          .acts().stream().map(Act::id).findFirst();
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  private void append(Act.Subject subject, String id) throws SQLException {
    ActTable.append(Act.of(subject, Act.Action.REGISTERED, id, MIGRATION, now), sql);
  }
}
