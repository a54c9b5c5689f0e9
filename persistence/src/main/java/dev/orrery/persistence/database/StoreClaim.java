package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.SQLException;

/** An engine's hold on a store, which may outlive the connection that it was taken on. */
public interface StoreClaim {
  /** For a store that is held as a whole, by its process or by an application. */
  StoreClaim IMPLICIT = new StoreClaim() {};

  /**
   * Moves it to a new connection, and says whether the last {@link #commit} took effect, if that
   * failed.
   *
   * @throws Refusal if it is lost for good
   */
  default boolean renew(SqlConnection sql) throws SQLException {
    return false;
  }

  /** Commits the transaction, so that {@link #renew} can tell whether it did. */
  default void commit(SqlConnection sql) throws SQLException {
    sql.connection().commit();
  }

  /** Tells the next engine that this one has ended. */
  default void release(SqlConnection sql) throws SQLException {}
}
