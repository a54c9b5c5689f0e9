package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.USER;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.persistence.api.Storages;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreVerificationTest {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  private static final String SHOP =
      Digest.of("shop".getBytes(StandardCharsets.UTF_8)).hex().substring(0, History.KEY_LENGTH);
  private static final String SHOPS_END =
      "deployment_key = 'SHOP' AND ordering > (SELECT MIN(ordering) FROM event_journal WHERE persistence_id = 'SHOP' AND event_ser_manifest = 'sealed')";

  @TempDir static Path folder;
  private static String original;
  private static Digest kept;

  @BeforeAll
  static void fill() throws IOException {
    String url = POSTGRES.newDatabase();
    original = StringUtils.substringBefore(StringUtils.substringAfterLast(url, "/"), "?");
    EnginesFixture bench = new EnginesFixture(folder);
    try (Orrery orrery = bench.engine("one", PostgresServer.open(url)).build()) {
      bench.create(orrery, "old");
      await(orrery.deployments().delete("old", false, USER));
      await(orrery.deployments().purge("old", USER));
      bench.create(orrery, "shop");
      finish(orrery, start(orrery, "shop", "install"));
      bench.create(orrery, "last");
      kept = verified(orrery, Optional.empty());
    }
  }

  private static Digest verified(Orrery orrery, Optional<Digest> expected) {
    StoreVerification result = await(orrery.verifyAll(expected));
    assertThat(result.faults()).isEmpty();
    return result.digest();
  }

  @Test
  void aDigestOutlastsNewWorkAPurgeAndAMoveToAnotherStore() throws IOException {
    EnginesFixture bench = new EnginesFixture(folder);
    Storage source = PostgresServer.open(POSTGRES.copyOf(original));
    try (Orrery orrery = bench.engine("two", source).build()) {
      assertThat(verified(orrery, Optional.of(kept))).isEqualTo(kept);
      await(orrery.deployments().delete("shop", true, USER));
      await(orrery.deployments().purge("shop", USER));
      bench.create(orrery, "shop");
      assertThat(verified(orrery, Optional.of(kept))).isNotEqualTo(kept);
      assertThat(await(orrery.verifyAll(Optional.of(kept))).removals())
          .map(Act::id)
          .containsExactly("shop");
      Storages.backUp(source, folder.resolve("backup"));
    }
    Storage target = Storages.inFolder(folder.resolve("data"));
    Storages.restore(target, folder.resolve("backup"));
    try (Orrery orrery = bench.engine("three", target).build()) {
      await(orrery.deployments().delete("last", false, USER));
      await(orrery.deployments().purge("last", USER));
      assertThat(verified(orrery, Optional.of(kept))).isNotEqualTo(kept);
      assertThat(await(orrery.verifyAll(Optional.empty())).deployments()).isEqualTo(1);
    }
  }

  static Stream<Arguments> tampering() {
    String purgeAct = "persistence_id = '@tenant' AND event_ser_manifest = 'deployment-purged'";
    String change =
        "UPDATE event_journal SET event_payload = convert_to(replace(convert_from(event_payload, 'UTF8'), '%s', '%s'), 'UTF8') WHERE %s";
    return Stream.of(
        Arguments.of(
            change.formatted(USER, "other", purgeAct),
            "'deployment-purged' at position \\d+ was changed"),
        Arguments.of(change.formatted("{", "[", purgeAct), "cannot be read"),
        Arguments.of(
            "DELETE FROM event_journal WHERE " + purgeAct, "stream @tenant, event \\d+: missing"),
        Arguments.of(
            "DELETE FROM event_journal WHERE deployment_key = 'SHOP'",
            "'shop': its whole history was removed"),
        Arguments.of(
"""
INSERT INTO event_journal (ordering, persistence_id, sequence_number, writer, write_timestamp, adapter_manifest,
  event_payload, event_ser_id, event_ser_manifest, deployment_key, ends_write)
SELECT -9223372036854775808, persistence_id, 1000, '', 0, '',
  convert_to(replace(convert_from(event_payload, 'UTF8'), '"old"', '"shop"'), 'UTF8'), 0, event_ser_manifest, deployment_key, TRUE
FROM event_journal WHERE event_ser_manifest = 'deployment-purged';
DELETE FROM event_journal WHERE deployment_key = 'SHOP'
""",
            "'shop': its whole history was removed"),
        Arguments.of(
            "DELETE FROM event_journal WHERE persistence_id = '@tenant'", "no act registers"),
        Arguments.of(
            change.formatted("started", "stopped", "persistence_id LIKE 'SHOP/%'"),
            "'shop': stream SHOP/"),
        Arguments.of(
            "DELETE FROM event_journal WHERE " + SHOPS_END, "never had the expected digest"),
        Arguments.of("DELETE FROM removed_seals", "never had the expected digest"),
        Arguments.of(
            "INSERT INTO removed_seals SELECT ordering, deployment_key, encode(sha256(event_payload), 'hex') FROM event_journal WHERE event_ser_manifest = 'sealed' AND %1$s; DELETE FROM event_journal WHERE %1$s"
                .formatted(SHOPS_END),
            "'shop': its seal at position \\d+ was removed"));
  }

  @ParameterizedTest
  @MethodSource("tampering")
  void tamperingIsFound(String statement, String fault) throws SQLException {
    String url = POSTGRES.copyOf(original);
    try (SqlConnection sql = new SqlConnection(DriverManager.getConnection(url))) {
      sql.execute(statement.replace("SHOP", SHOP));
    }
    try (Storage storage = PostgresServer.open(url)) {
      StoreVerification result =
          StoreVerification.of(
              storage.journal().orElseThrow(),
              storage.history(),
              storage.blobs(),
              Optional.of(kept));

      assertThat(result.faults().toString()).containsPattern(fault.replace("SHOP", SHOP));
    }
  }

  @Test
  void aCreationWhoseActLiesBeyondTheSafePositionIsLeftToTheNextCheck() {
    try (Storage storage = PostgresServer.open(POSTGRES.copyOf(original))) {
      Journal real = storage.journal().orElseThrow().unchecked();
      long beforeTheAct = real.safePosition() - 1;
      Journal earlier =
          (Journal)
              Proxy.newProxyInstance(
                  Journal.class.getClassLoader(),
                  new Class<?>[] {Journal.class},
                  (proxy, method, arguments) ->
                      switch (method.getName()) {
                        case "safePosition" -> beforeTheAct;
                        case "unchecked" -> proxy;
                        default -> method.invoke(real, arguments);
                      });

      StoreVerification result =
          StoreVerification.of(earlier, storage.history(), storage.blobs(), Optional.empty());

      assertThat(result.faults()).isEmpty();
      assertThat(result.deployments()).isOne();
    }
  }

  @Test
  void anArchivesActDoesNotExplainTheRemovalOfItsOwnSeal() throws Exception {
    String url = POSTGRES.copyOf(original);
    EnginesFixture bench = new EnginesFixture(folder);
    try (Orrery orrery = bench.engine("four", PostgresServer.open(url)).build();
        SqlConnection sql = new SqlConnection(DriverManager.getConnection(url))) {
      sql.execute(
          "CREATE TABLE replacement AS SELECT * FROM event_journal WHERE deployment_key = '"
              + SHOP
              + "'");
      assertThat(Archive.create(orrery, "shop", Instant.MAX, folder.resolve("archive"), USER))
          .isPresent();
      Digest archived = verified(orrery, Optional.of(kept));
      sql.execute(
"""
INSERT INTO removed_seals SELECT ordering, deployment_key, encode(sha256(event_payload), 'hex')
FROM event_journal WHERE event_ser_manifest = 'sealed' AND deployment_key = 'SHOP';
DELETE FROM event_journal WHERE deployment_key = 'SHOP';
UPDATE replacement SET ordering = ordering + 1000;
INSERT INTO event_journal SELECT * FROM replacement
"""
              .replace("SHOP", SHOP));

      assertThat(await(orrery.verifyAll(Optional.of(archived))).faults().toString())
          .contains("not by a purge or an archive");
    }
  }
}
