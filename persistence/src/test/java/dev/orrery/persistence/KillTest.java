package dev.orrery.persistence;

import static dev.orrery.persistence.SampleRows.KEY;
import static dev.orrery.persistence.SampleRows.blueprint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Storage;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends SIGKILL to a real process. {@code -Dkills=N} says how often each test does. */
class KillTest {
  private static final int KILLS = Integer.getInteger("kills", 3);

  @TempDir Path parent;
  private final Random random = new Random(1);
  private Process victim;

  @AfterEach
  void kill() throws InterruptedException {
    // Process.destroyForcibly() would also close the output, with acknowledgements still in it.
    victim.toHandle().destroyForcibly();
    victim.waitFor();
  }

  @Test
  void everyAcknowledgedEventSurvives() throws Exception {
    Map<String, Long> acknowledged = new HashMap<>();
    for (int round = 0; round < KILLS; round++) {
      try (BufferedReader output = start("journal", parent)) {
        for (int lines = 1 + random.nextInt(2000); lines > 0; lines--) {
          note(output.readLine(), acknowledged);
        }
        assertThatThrownBy(() -> Storages.inFolder(parent)).hasMessageContaining("is in use");
        kill();
        output.lines().forEach(line -> note(line, acknowledged));
      }

      Map<String, Long> stored = lastSequences();
      acknowledged.forEach(
          (stream, last) -> assertThat(stored.get(stream)).as(stream).isGreaterThanOrEqualTo(last));
      assertThat(stored.values()).allMatch(last -> last % KilledProcess.EVENTS_PER_WRITE == 0);
    }
  }

  @Test
  void aStoreWhoseCreationWasCutOffOpens() throws Exception {
    for (int round = 0; round < KILLS; round++) {
      Path folder = parent.resolve("data" + round);
      File file = folder.resolve("journal.mv.db").toFile();
      // The file grows to about 120 KB as the tables are made.
      int size = round == 0 ? 0 : random.nextInt(100_000);
      start("open", folder).close();
      killWhen(() -> file.exists() && file.length() >= size);

      try (Storage storage = Storages.inFolder(folder)) {
        assertThat(storage.catalog().addBlueprint(blueprint("shop", Optional.empty()))).isTrue();
        assertThat(storage.reserveNumbers(1)).isNotNegative();
        assertThat(SampleRows.rows(storage, KEY, 0)).isEmpty();
      }
    }
  }

  @Test
  void aCompactionThatWasCutOffLosesNothing() throws Exception {
    for (int round = 0; round < KILLS; round++) {
      Path folder = parent.resolve("data" + round);
      File file = folder.resolve("journal.mv.db").toFile();
      File copy = folder.resolve("journal.mv.db.tempFile").toFile();
      int size = 1 + random.nextInt(16_000);
      try (BufferedReader output = start("compact", folder)) {
        int count = Integer.parseInt(output.readLine());
        killWhen(() -> copy.length() >= size || file.length() < 1_000_000);

        try (Storage storage = Storages.inFolder(folder)) {
          assertThat(storage.catalog().blueprints()).hasSize(count);
        }
      }
      assertThat(copy).doesNotExist();
    }
  }

  private BufferedReader start(String task, Path folder) throws IOException {
    victim =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                KilledProcess.class.getName(),
                task,
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    return victim.inputReader(UTF_8);
  }

  private void killWhen(BooleanSupplier moment) throws InterruptedException {
    long deadline = System.nanoTime() + 120_000_000_000L;
    while (!moment.getAsBoolean()) {
      assertThat(victim.isAlive() && System.nanoTime() < deadline).as("still waiting").isTrue();
      LockSupport.parkNanos(100_000);
    }
    kill();
  }

  private static void note(String line, Map<String, Long> acknowledged) {
    int space = line.indexOf(' ');
    acknowledged.put(line.substring(0, space), Long.parseLong(line.substring(space + 1)));
  }

  private Map<String, Long> lastSequences() {
    Map<String, Long> last = new HashMap<>();
    try (Storage storage = Storages.inFolder(parent)) {
      for (JournalRow row : SampleRows.rows(storage, KEY, 0)) {
        assertThat(row.sequence()).isEqualTo(last.merge(row.stream(), 1L, Long::sum));
      }
    }
    return last;
  }
}
