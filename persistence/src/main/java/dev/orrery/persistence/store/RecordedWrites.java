package dev.orrery.persistence.store;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.database.SqlWork;
import dev.orrery.persistence.journal.ActTable;
import dev.orrery.spi.storage.Recording;
import java.sql.SQLException;
import java.util.Optional;

/** Durable changes of tables, each in one transaction with its act, if it has one. */
record RecordedWrites(Database database, Optional<Recording> recording) {
  RecordedWrites(Database database) {
    this(database, Optional.empty());
  }

  RecordedWrites with(Recording other) {
    return new RecordedWrites(database, Optional.of(other));
  }

  /** The work says whether it has changed anything, and so does this. */
  boolean write(SqlWork<Boolean> work) {
    return database.writeDurably(
        sql -> {
          boolean changed = work.run(sql);
          if (changed && recording.isPresent()) {
            store(recording.get(), sql);
          }
          return changed;
        });
  }

  private void store(Recording what, SqlConnection sql) throws SQLException {
    if (what.receipt().isPresent() && !SqlDocuments.add(what.receipt().get(), sql)) {
      throw Refusal.conflict("another request with this idempotency key came first");
    }
    ActTable.appendLast(what.act(), database.backend(), sql);
  }
}
