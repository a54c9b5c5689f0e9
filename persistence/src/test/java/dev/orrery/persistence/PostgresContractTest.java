package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.api.Storages;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.Storage;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.ds.PGConnectionPoolDataSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresContractTest extends StorageContract {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  private final Map<String, String> urls = new HashMap<>();

  @Override
  Storage open(String name) {
    return PostgresServer.open(urls.computeIfAbsent(name, any -> POSTGRES.newDatabase()));
  }

  @Test
  void nodesThatStartTogetherMigrateOnce() {
    String url = POSTGRES.newDatabase();
    List<CompletableFuture<Long>> starts =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> firstNumberIn(url), task -> new Thread(task).start()))
            .limit(6)
            .toList();

    assertThat(starts).map(CompletableFuture::join).doesNotHaveDuplicates();
  }

  private static long firstNumberIn(String url) {
    try (Storage storage = PostgresServer.open(url)) {
      return storage.reserveNumbers(1);
    }
  }

  @Test
  void theApplicationsOwnDataSourceHoldsTheSameStore() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    String url = POSTGRES.newDatabase();
    source.setURL(url);
    long first;
    try (Storage storage = Storages.on(source)) {
      first = storage.reserveNumbers(1);
    }
    assertThat(firstNumberIn(url)).isEqualTo(first + 1);
  }

  @Test
  void connectionsGoBackToAPoolWithNoLockAndNoSetting() throws SQLException {
    PGConnectionPoolDataSource physical = new PGConnectionPoolDataSource();
    String url = POSTGRES.newDatabase();
    physical.setURL(url);
    JdbcConnectionPool pool = JdbcConnectionPool.create(physical);
    try (Storage storage = Storages.on(pool)) {
      storage.claim(false);
    }

    try (Storage next = PostgresServer.open(url);
        SqlConnection pooled = new SqlConnection(pool.getConnection())) {
      next.claim(false);
      assertThat(pooled.first("SHOW idle_in_transaction_session_timeout", row -> row.getString(1)))
          .hasValue("0");
    } finally {
      pool.dispose();
    }
  }

  @Test
  void aLoneEngineSharesItsDatabaseWithNobody() {
    try (Storage one = open("claimed");
        Storage other = open("claimed")) {
      one.claim(false);
      assertThatThrownBy(() -> other.claim(false)).hasMessageContaining("in use by another Orrery");
      assertThatThrownBy(() -> other.claim(true)).hasMessageContaining("in no cluster");
    }
  }

  @Test
  void aCopiedDatabaseIsToldFromItsOriginal() {
    String url = POSTGRES.newDatabase();
    String name = nameIn(url);

    assertThat(nameIn(url + "&ApplicationName=other")).isEqualTo(name);
    assertThat(nameIn(POSTGRES.copyOf(name.replace(".public", "")))).isNotEqualTo(name);
  }

  private static String nameIn(String url) {
    try (Storage storage = PostgresServer.open(url)) {
      return storage.documents().databaseName();
    }
  }

  @Test
  void aRefusalDoesNotShowThePassword() {
    assertThatThrownBy(
            () ->
                PostgresServer.open(
                    POSTGRES.newDatabase().replace("/test", "/none") + "&password=hush"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("does not exist")
        .hasMessageNotContaining("hush");
  }
}
