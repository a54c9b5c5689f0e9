package dev.orrery.persistence.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;

/** Gives all the writes that are waiting one transaction and one sync. */
final class GroupCommit implements Lane.Server {
  private final Backend backend;

  GroupCommit(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void serve(List<Request<?>> batch, Sql sql) throws SQLException {
    Connection connection = sql.connection();
    connection.setAutoCommit(false);
    try {
      for (Request<?> write : batch) {
        write.run(sql);
      }
    } catch (SQLException | RuntimeException e) {
      connection.rollback();
      for (Request<?> write : batch) {
        runAlone(write, sql);
      }
    }
    connection.commit();
    if (batch.stream().anyMatch(Request::isDurable)) {
      backend.sync(sql);
    }
    batch.forEach(Request::succeed);
  }

  /** One bad write must not take the others of its batch with it. */
  private void runAlone(Request<?> write, Sql sql) throws SQLException {
    Connection connection = sql.connection();
    Savepoint before = connection.setSavepoint();
    try {
      write.run(sql);
    } catch (SQLException | RuntimeException e) {
      write.fail(backend.explain(e));
      connection.rollback(before);
    }
    connection.releaseSavepoint(before);
  }
}
