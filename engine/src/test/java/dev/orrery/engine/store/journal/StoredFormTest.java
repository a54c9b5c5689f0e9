package dev.orrery.engine.store.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.StoredEvent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The files in {@code stored/} are the journal's format. They change only with a migration. */
class StoredFormTest {
  private static final Path GOLDEN = Path.of("src/test/resources/stored");

  static Set<String> instanceEvents() {
    return InstanceEvent.CODEC.names();
  }

  static Set<String> deploymentEvents() {
    return DeploymentEvent.CODEC.names();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("instanceEvents")
  void anInstanceEventReadsAndWritesAsItsGoldenFileSays(String type) throws IOException {
    assertRoundTrips(InstanceEvent.CODEC, type);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("deploymentEvents")
  void aDeploymentEventReadsAndWritesAsItsGoldenFileSays(String type) throws IOException {
    assertRoundTrips(DeploymentEvent.CODEC, type);
  }

  private static <E> void assertRoundTrips(EventCodec<E> codec, String type) throws IOException {
    List<String> forms = Files.readAllLines(GOLDEN.resolve(type + ".jsonl"));
    assertThat(forms).isNotEmpty();
    for (String form : forms) {
      assertThat(codec.encode(codec.decode(type, form), List.of()))
          .isEqualTo(new StoredEvent(type, form, List.of()));
    }
  }

  @Test
  void aScheduleReadsAndWritesAsItsGoldenFileSays() throws IOException {
    MemoryStorage storage = new MemoryStorage();
    Digest golden =
        storage.put(
            Files.readString(GOLDEN.resolve("schedule.json"))
                .strip()
                .getBytes(StandardCharsets.UTF_8));
    ContentStore contents = new ContentStore(storage);

    assertThat(contents.put(contents.schedule(golden))).isEqualTo(golden);
  }

  @Test
  void aBaselineReadsAndWritesAsItsGoldenFileSays() throws IOException {
    String form = Files.readString(GOLDEN.resolve("baseline.json")).strip();
    assertThat(StoredJson.text(StoredJson.read(form, Baseline.class))).isEqualTo(form);
  }

  @Test
  void aStreamsNameFollowsFromItsIdsAlone() {
    assertThat(StreamNames.ofInstance("demo", "web_a1b2c3"))
        .isEqualTo("2a97516c354b68848cdbd8f5/web_a1b2c3");
  }

  @Test
  void aKeyWrittenTwiceInAnExportIsRefused() {
    byte[] line =
        "{\"limit\":1,\"limit\":2,\"interval\":\"PT1S\"}".getBytes(StandardCharsets.UTF_8);

    assertThatThrownBy(
            () ->
                StoredJson.readEach(new ByteArrayInputStream(line), RetryPolicy.class).nextValue())
        .hasMessageContaining("Duplicate");
  }

  @Test
  void aNullIsNeverStored() {
    assertThatThrownBy(
            () ->
                DeploymentEvent.CODEC.encode(
                    new DeploymentEvent.DeploymentDeleted(null, Optional.empty(), Instant.EPOCH),
                    List.of()))
        .hasMessageContaining("null cannot be stored");
  }

  @Test
  void anEventThatCannotBeReadIsNamed() {
    String stream = StreamNames.ofInstance("demo", "web_a1b2c3");

    for (String payload : List.of("{", "null", "{}", "{\"state\":\"started\"}")) {
      assertThatThrownBy(
              () ->
                  JournalEntry.read(new JournalRow(41, stream, 3, "state-changed", payload, true)))
          .isInstanceOf(Refusal.class)
          .hasMessageContainingAll("event 3", stream, "state-changed", "position 41");
    }
    assertThatThrownBy(
            () -> JournalEntry.read(new JournalRow(1, stream, 1, "from-the-future", "{}", true)))
        .hasMessageContaining("no such event");
  }
}
