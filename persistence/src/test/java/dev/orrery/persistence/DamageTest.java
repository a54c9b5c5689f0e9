package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.USER;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged store is refused, with a way to recover, or tells exactly what it was told. */
class DamageTest {
  private static final int FLIPS = Integer.getInteger("flips", 40);
  private static final List<String> DEPLOYMENTS = List.of("shop", "web");
  private static final Map<String, Copy> COPIES = new HashMap<>();
  private static List<Object> truth;

  @SuppressWarnings("ArrayRecordComponent") // Copies are never compared.
  private record Copy(byte[] database, byte[] lock) {
    static Copy of(Path folder) throws IOException {
      return new Copy(
          Files.readAllBytes(folder.resolve("journal.mv.db")),
          Files.readAllBytes(folder.resolve("journal.lock")));
    }
  }

  @TempDir Path folder;

  /** A copy of the open files is what a kill would leave. */
  @BeforeAll
  static void fill(@TempDir Path home) throws IOException {
    Path data = home.resolve("data");
    EnginesFixture bench = new EnginesFixture(home);
    try (Orrery orrery = bench.engine("one", Storages.inFolder(data)).build()) {
      await(orrery.secrets().create("token", "precious", true, USER));
      bench.create(orrery, "shop");
      bench.createConsumer(orrery, "web", "shop");
      DEPLOYMENTS.forEach(id -> finish(orrery, start(orrery, id, "install")));
    }
    try (Storage storage = Storages.inFolder(data)) {
      storage.snapshots().put("snapshot", "state".getBytes(UTF_8));
      storage.documents().add(new Documents.Document("user", "ann", Optional.empty(), "viewer"));
      truth = everythingIn(storage);
      COPIES.put("killed", Copy.of(data));
    }
    COPIES.put("closed", Copy.of(data));
  }

  private static List<Object> everythingIn(Storage storage) {
    List<Object> all = new ArrayList<>();
    for (BlueprintInfo blueprint : storage.catalog().blueprints()) {
      all.add(storage.catalog().blueprint(blueprint.id()));
      all.add(storage.blobs().get(blueprint.plan()).map(Arrays::hashCode));
    }
    for (String id : DEPLOYMENTS) {
      storage.history().readDeployment(StreamNames.ofDeployment(id), 0, all::add);
      storage.history().readStream(StreamNames.ofDeployment(id), 0, all::add);
      all.add(storage.catalog().summary(id));
      all.add(storage.catalog().consumersOf(id));
      for (ExecutionInfo execution : storage.catalog().executionsOf(id)) {
        all.add(storage.catalog().execution(execution.id()));
        storage.logs().read(execution.id(), (line, after) -> all.add(line));
      }
    }
    all.add(storage.safe().key("secrets"));
    all.add(storage.safe().secret("token"));
    all.add(storage.documents().get("user", "ann"));
    all.add(storage.snapshots().get("snapshot").map(Arrays::hashCode));
    return all;
  }

  private List<Object> open(byte[] database, byte[] lock) throws IOException {
    Files.write(folder.resolve("journal.mv.db"), database);
    Files.write(folder.resolve("journal.lock"), lock);
    return open();
  }

  private List<Object> open() {
    try (Storage storage = Storages.inFolder(folder)) {
      return everythingIn(storage);
    }
  }

  /** Returns whether it was refused. */
  private boolean assertWholeOrRefused(byte[] database, Copy copy, String what) throws IOException {
    try {
      assertThat(open(database, copy.lock()).equals(truth)).as(what).isTrue();
      return false;
    } catch (Refusal refusal) {
      assertThat(refusal).as(what).hasMessageContainingAll("is damaged", "restore a backup");
      return true;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"closed", "killed"})
  void aFlippedBitIsNoticedOrHarmless(String how) throws IOException {
    Copy copy = COPIES.get(how);
    Random random = new Random(1);
    int refused = 0;
    for (int flips = 0; flips < FLIPS; ) {
      int at = random.nextInt(copy.database().length);
      // Most of a small file is padding.
      if (copy.database()[at] != 0) {
        byte[] damaged = copy.database().clone();
        damaged[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        refused += assertWholeOrRefused(damaged, copy, "a flip at " + at) ? 1 : 0;
        flips++;
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"closed", "killed"})
  void aFileThatOpensAtAnOlderStateIsRefusedAndLeftAsItIs(String how) throws IOException {
    Copy copy = COPIES.get(how);
    String text = new String(copy.database(), ISO_8859_1);
    int refused = 0;
    for (int at = 0; at < text.length(); at += 4096) {
      if (text.startsWith("chunk:", at) && (FLIPS > 100 || at % 5 == 0)) {
        byte[] flipped = copy.database().clone();
        flipped[at + 2] ^= 1;
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(copy.database(), at))) {
          if (assertWholeOrRefused(damaged, copy, "damage at " + at)) {
            refused++;
            assertThat(Arrays.mismatch(Copy.of(folder).database(), damaged)).isNegative();
          }
        }
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4096, 8192})
  void anEmptiedFileIsRefusedUntilItsUserAcceptsTheLoss(int length) throws IOException {
    Copy copy = COPIES.get("killed");
    assertThatThrownBy(() -> open(Arrays.copyOf(copy.database(), length), copy.lock()))
        .hasMessageContaining("is damaged");
    assertThatThrownBy(this::open).hasMessageContaining("is damaged");

    Files.delete(folder.resolve("journal.lock"));
    assertThat(open()).containsOnly(Optional.empty(), List.of());
  }

  @Test
  @Timeout(30)
  void anEngineIsToldToStopWhenAnActorMeetsDamage() throws Exception {
    Copy copy = COPIES.get("closed");
    open(copy.database(), copy.lock());
    try (EventWriters scribes = new EventWriters();
        Storage storage = Storages.inFolder(folder)) {
      CompletableFuture<Refusal> stop = new CompletableFuture<>();
      storage.listen(
          new Storage.Listener() {
            @Override
            public void claimLost(Refusal cause) {
              stop.complete(cause);
            }
          });
      Path file = folder.resolve("journal.mv.db");
      String text = Files.readString(file, ISO_8859_1);
      Files.writeString(file, text.replace("sealed", "sealee"), ISO_8859_1);

      scribes.start(storage, StreamNames.ofDeployment("shop"));

      assertThat(stop.get().reason()).isEqualTo(Refusal.Reason.DAMAGED);
    }
  }

  @Test
  void aDamagedLockFileIsNamed() {
    Copy copy = COPIES.get("killed");
    for (int at = 0; at < copy.lock().length; at++) {
      byte[] lock = copy.lock().clone();
      lock[at] ^= 4;
      assertThatThrownBy(() -> open(copy.database(), lock))
          .hasMessageContaining("damaged journal.lock; delete that file");
    }
  }

  /** So damage shows in PostgreSQL, whose files are not Orrery's. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "event_journal SET ends_write = NOT ends_write",
        "event_journal SET event_payload = event_payload || X'20'",
        "blueprints SET main_file = 'other.yaml'",
        "deployments SET state = 'created'",
        "executions SET status = 'failed'",
        "dependencies SET consumer_id = 'wec'",
        "data_keys SET wrapped = 'x'",
        "secrets SET is_hidden = FALSE",
        "documents SET content = 'admin'",
        "blob_parts SET deflated = SUBSTRING(deflated, 1, 9)"
      })
  void aChangedRowIsNeitherUsedNorBackedUp(String change) throws IOException, SQLException {
    open(COPIES.get("closed").database(), COPIES.get("closed").lock());
    String url = "jdbc:h2:file:" + folder.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
    try (Connection connection = DriverManager.getConnection(url + ";MAX_COMPACT_TIME=0");
        Statement sql = connection.createStatement()) {
      sql.execute("UPDATE " + change);
    }

    try (Storage storage = Storages.inFolder(folder)) {
      assertThatThrownBy(() -> everythingIn(storage))
          .hasMessageContainingAll("is damaged", "restore a backup");
      assertThatThrownBy(() -> Storages.backUp(storage, folder.resolve("backup")))
          .hasMessageContaining("is damaged");
    }
    assertThat(folder.resolve("backup")).doesNotExist();
  }
}
