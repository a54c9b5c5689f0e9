package dev.orrery.engine.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stores share what they have decoded, which must never stand in for what one of them holds. */
class MemoryStorageTest {
  private static final String STREAM = StreamNames.ofInstance("demo", "web_1");

  private final MemoryStorage original = new MemoryStorage();

  @Test
  void aForkLacksTheContentThatOnlyItsOriginalHasStoredAndDecoded() {
    MemoryStorage fork = original.fork();
    Digest digest = original.put("\"text\"".getBytes(UTF_8));

    assertThat(new ContentStore(original).read(digest, String.class)).isEqualTo("text");
    assertThatThrownBy(() -> new ContentStore(fork).read(digest, String.class))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("missing or changed");
  }

  @Test
  void aForkGoesOnFromTheSamePositionWithRowsOfItsOwn() {
    announce(original, "both");
    MemoryStorage fork = original.fork();
    announce(original, "one");
    announce(fork, "other");

    assertThat(announced(original, original.rows())).containsExactly("both", "one");
    assertThat(announced(fork, fork.rows())).containsExactly("both", "other");
    assertThat(fork.position()).isEqualTo(original.position());
    assertThat(announced(original, fork.rows())).containsExactly("both", "other");
  }

  private static void announce(MemoryStorage storage, String message) {
    var event = new InstanceEvent.Announced(new StepId(1, 0, 0, 0), message, EventLoop.EPOCH);
    var stored = List.of(InstanceEvent.CODEC.encode(event, List.of()));
    assertThat(storage.write(STREAM, storage.lastSequenceOf(STREAM) + 1, stored)).isTrue();
  }

  private static List<String> announced(MemoryStorage reader, List<JournalRow> rows) {
    return rows.stream()
        .map(row -> ((InstanceEvent.Announced) reader.entryOf(row).event()).message())
        .toList();
  }
}
