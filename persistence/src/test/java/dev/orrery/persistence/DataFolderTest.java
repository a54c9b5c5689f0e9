package dev.orrery.persistence;

import static dev.orrery.persistence.SampleRows.KEY;
import static dev.orrery.persistence.SampleRows.blueprint;
import static dev.orrery.persistence.SampleRows.event;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Refusal;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.pekko.persistence.jdbc.query.javadsl.JdbcReadJournal;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.PersistenceQuery;
import org.apache.pekko.stream.javadsl.Sink;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataFolderTest {
  @TempDir Path parent;
  private Path folder;
  private Path file;

  @BeforeEach
  void nameFolder() {
    folder = parent.resolve("data");
    file = folder.resolve("journal.mv.db");
  }

  @ParameterizedTest
  @ValueSource(strings = {"with space", "a/b/c", "~", "it's 50%=#?&:", "x/../y"})
  void anOddlyNamedFolderWorks(String name) {
    folder = parent.resolve(name);
    addBlueprints(1);

    assertThat(blueprints()).hasSize(1);
    assertThat(folder.normalize().toFile().list()).containsOnly("journal.mv.db", "journal.lock");
  }

  @ParameterizedTest
  @ValueSource(strings = {";", "\\"})
  void aNameThatH2WouldMisreadIsRefused(String character) {
    folder = parent.resolve("a" + character + "MODE=MySQL");

    assertRefused("allows no '" + character + "'");
    assertThat(parent).isEmptyDirectory();
  }

  @Test
  void theFolderIsPrivate() throws IOException {
    addBlueprints(1);

    assertThat(permissions(folder)).isEqualTo("rwx------");
    assertThat(permissions(file)).isEqualTo("rw-------");
  }

  @Test
  void aFolderThatHoldsOtherThingsKeepsItsPermissions() throws IOException {
    Files.createDirectories(folder.resolve("other"));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    addBlueprints(1);

    assertThat(permissions(folder)).isEqualTo("rwxr-xr-x");
    assertThat(permissions(file)).isEqualTo("rw-------");
  }

  @Test
  void aFolderInUseIsRefusedUnderAnyName() throws IOException {
    try (Storage first = Storages.inFolder(folder)) {
      assertRefused("is in use");
      folder = Files.createSymbolicLink(parent.resolve("link"), folder);
      assertRefused("is in use");
      first.catalog().putBlueprint(blueprint("shop", Optional.empty()));
    }
    assertThat(blueprints()).hasSize(1);
  }

  @Test
  void aFileIsRefusedAsTheFolderOrItsParent() throws IOException {
    Files.writeString(folder, "mine");

    assertRefused("is not a folder");
    folder = folder.resolve("below");
    assertRefused("cannot be used");
    assertThat(parent.resolve("data")).hasContent("mine");
  }

  @Test
  void aNewerSchemaIsRefused() throws SQLException {
    addBlueprints(1);
    change("INSERT INTO schema_version VALUES (99)");

    assertRefused("written by a newer Orrery: its schema is version 99");
  }

  @Test
  void aCreationThatEndedInsideTheHeaderStartsAgain() throws IOException {
    Storages.inFolder(folder).close();
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(4096);
    }
    addBlueprints(1);

    assertThat(blueprints()).hasSize(1);
  }

  @Test
  void aMigrationThatWasCutOffRunsAgain() throws SQLException {
    addBlueprints(1);
    change("DELETE FROM schema_version; DROP TABLE log_lines");

    try (Storage storage = Storages.inFolder(folder)) {
      storage.logs().append(List.of(SampleRows.line("first", SampleRows.CREATE, "hello")));
      assertThat(storage.catalog().blueprints()).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 100_000})
  void aFileOfAnotherKindIsRefusedAndLeftAlone(int lines) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(file, "not a database\n".repeat(lines));

    assertRefused("is damaged");
    assertThat(file).hasSize(15L * lines);
    assertThat(folder.normalize().toFile().list()).containsOnly("journal.mv.db", "journal.lock");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 20, 50, 80})
  void aFileThatWasCutShortIsRefused(int percentLeft) throws IOException {
    addBlueprints(30);
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(channel.size() * percentLeft / 100);
    }

    assertRefused("is damaged");
    assertRefused("is damaged");
  }

  @Test
  void anOpenFileGrowsWithWhatItHoldsAndNotWithItsCommits() throws IOException {
    try (Storage storage = Storages.inFolder(folder)) {
      for (int i = 0; i < 3000; i++) {
        storage.catalog().putBlueprint(blueprint("b" + i, Optional.empty()));
      }

      assertThat(Files.size(file)).isLessThan(3_000_000);
    }
  }

  @Test
  void closingGivesBackTheSpaceOfWhatWasRemoved() throws IOException {
    try (Storage storage = Storages.inFolder(folder)) {
      KilledProcess.leaveAHole(storage);
      assertThat(Files.size(file)).isGreaterThan(5_000_000);
    }

    assertThat(Files.size(file)).isLessThan(500_000);
    assertThat(permissions(file)).isEqualTo("rw-------");
    assertThat(blueprints()).hasSize(20);
  }

  /** When a write fails, H2 shuts down, and again for each connection that later finds that out. */
  @Test
  void readersAndTheWriterAllComeBackAfterEachShutdown() throws SQLException {
    try (Storage storage = Storages.inFolder(folder)) {
      Random random = new Random(1);
      for (int round = 0; round < 10; round++) {
        Database failed;
        try (Connection connection =
            DriverManager.getConnection(url().replace("file:", "file:orrery:"))) {
          failed = ((SessionLocal) ((JdbcConnection) connection).getSession()).getDatabase();
        }
        int failedOfLate = 0;
        for (int call = 0; call < 60; call++) {
          if (call == 0 || call == round) {
            failed.shutdownImmediately();
          }
          ThrowingCallable use =
              random.nextBoolean()
                  ? () -> storage.catalog().blueprints()
                  : () -> storage.catalog().putBlueprint(blueprint("b", Optional.empty()));
          failedOfLate += catchThrowable(use) != null && call >= 40 ? 1 : 0;
        }
        assertThat(failedOfLate).as("round %d", round).isZero();
        // A backup needs a new connection.
        ThrowingCallable backUp = () -> Storages.backUp(storage, parent.resolve("backup"));
        assertThat(catchThrowable(backUp)).as("round %d", round).isNull();
      }
    }
  }

  @Test
  void pekkosOwnReadJournalReadsTheEvents() {
    try (EventWriters scribes = new EventWriters()) {
      try (Storage storage = Storages.inFolder(folder)) {
        scribes.start(storage, KEY).write(event(1), event(2));
      }
      Config stock =
          ConfigFactory.parseMap(
                  Map.of(
                      "profile", "slick.jdbc.H2Profile$",
                      "db.connectionPool", "disabled",
                      "db.driver", "org.h2.Driver",
                      "db.url", url()))
              .atPath("jdbc-read-journal.slick");

      List<EventEnvelope> read =
          PersistenceQuery.get(scribes.system())
              .getReadJournalFor(JdbcReadJournal.class, JdbcReadJournal.Identifier(), stock)
              .currentEventsByPersistenceId(KEY, 0, Long.MAX_VALUE)
              .runWith(Sink.seq(), scribes.system())
              .toCompletableFuture()
              .join();

      assertThat(read).map(EventEnvelope::event).containsExactly(event(1), event(2));
    }
  }

  private void addBlueprints(int count) {
    try (Storage storage = Storages.inFolder(folder)) {
      for (int i = 0; i < count; i++) {
        storage.catalog().putBlueprint(blueprint("b" + i, Optional.empty()));
      }
    }
  }

  private List<BlueprintInfo> blueprints() {
    try (Storage storage = Storages.inFolder(folder)) {
      return storage.catalog().blueprints();
    }
  }

  private String url() {
    return "jdbc:h2:file:" + folder.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
  }

  private void change(String statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute(statements);
    }
  }

  private void assertRefused(String reason) {
    assertThatThrownBy(() -> Storages.inFolder(folder))
        .isInstanceOfSatisfying(
            Refusal.class,
            e ->
                assertThat(e.reason())
                    .isEqualTo(
                        reason.equals("is in use")
                            ? Refusal.Reason.BUSY
                            : Refusal.Reason.UNAVAILABLE))
        .hasMessageStartingWith("the data folder " + folder)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("\n");
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  /** A copy of the open file is what a kill would leave. */
  @Test
  void anAcknowledgedWriteSurvivesAKillAlsoOnceSpaceIsReused(@TempDir Path copy) throws Exception {
    try (Storage storage = Storages.inFolder(folder)) {
      for (int count = 1; count <= 150; count++) {
        storage.catalog().putBlueprint(blueprint("b" + count, Optional.empty()));
        Path killed = Files.createDirectory(copy.resolve("after-" + count));
        Files.copy(folder.resolve("journal.mv.db"), killed.resolve("journal.mv.db"));
        Files.copy(folder.resolve("journal.lock"), killed.resolve("journal.lock"));
        try (Storage recovered = Storages.inFolder(killed)) {
          assertThat(recovered.catalog().blueprints().size()).isEqualTo(count);
        }
      }
    }
  }
}
