package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.assertVerifies;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BackupTest {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  @TempDir Path folder;

  private Supplier<Storage> newStore(String kind) throws IOException {
    if (kind.equals("H2")) {
      Path data = Files.createTempDirectory(folder, "data");
      return () -> Storages.inFolder(data);
    }
    String url = POSTGRES.newDatabase();
    return () -> PostgresServer.open(url);
  }

  private static void restore(Supplier<Storage> store, Path file) {
    try (Storage storage = store.get()) {
      Storages.restore(storage, file);
    }
  }

  @ParameterizedTest
  @CsvSource({"H2, PostgreSQL", "PostgreSQL, H2"})
  void aBackupAmongWritesIsWholeAndItsWorkGoesOnElsewhere(String from, String to) throws Exception {
    EnginesFixture bench = new EnginesFixture(folder);
    Path file = folder.resolve("backup");
    Storage source = newStore(from).get();
    List<String> ids = IntStream.range(0, 30).mapToObj(n -> "shop" + n).toList();
    List<String> installs;
    try (Orrery orrery = bench.engine("old", source).build()) {
      await(orrery.secrets().create("token", SampleRows.AWKWARD, true, EnginesFixture.USER));
      for (String id : ids) {
        bench.create(orrery, id);
      }
      installs = ids.stream().map(id -> start(orrery, id, "install")).toList();
      Storages.backUp(source, file);
    }

    Supplier<Storage> target = newStore(to);
    restore(target, file);
    try (Orrery orrery = bench.engine("new", target.get()).build()) {
      installs.forEach(id -> finish(orrery, id));
      finish(orrery, start(orrery, "shop0", "uninstall"));
      ids.forEach(id -> assertVerifies(orrery, id));
      assertThat(await(orrery.secrets().value("token"))).isEqualTo(SampleRows.AWKWARD);
    }
    assertThatThrownBy(() -> restore(target, file)).hasMessageContaining("is not empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "PostgreSQL"})
  void aDamagedFileChangesNothing(String kind) throws Exception {
    Path file = folder.resolve("backup");
    Storage source = newStore("H2").get();
    EnginesFixture bench = new EnginesFixture(folder);
    try (Orrery orrery = bench.engine("old", source).build()) {
      bench.create(orrery, "shop");
      Storages.backUp(source, file);
    }
    byte[] whole = Files.readAllBytes(file);
    Supplier<Storage> target = newStore(kind);
    Random random = new Random(1);
    try (Storage storage = target.get()) {
      for (int round = 0; round < 40; round++) {
        // Gzip's first ten bytes hold a time, which nothing checks.
        int at = 10 + random.nextInt(whole.length - 10);
        byte[] bad = Arrays.copyOf(whole, round % 2 == 0 ? at : whole.length);
        bad[Math.min(at, bad.length - 1)] ^= 0x55;
        Path damaged = Files.write(folder.resolve("damaged"), bad);
        assertThatThrownBy(() -> Storages.restore(storage, damaged))
            .isInstanceOf(Refusal.class)
            .hasMessageStartingWith("cannot restore");
      }
      Storages.restore(storage, file);
      assertThat(storage.catalog().summaries()).hasSize(1);
    }
  }
}
