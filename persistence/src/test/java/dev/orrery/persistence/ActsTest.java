package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Digest;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.persistence.database.Database;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.SealedAct;
import dev.orrery.spi.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An act is stored with its change or not at all, and each follows from the one before it. */
class ActsTest {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  @Test
  void aChangeThatIsRefusedOrChangesNothingLeavesNoAct() {
    try (Storage storage = PostgresServer.open(POSTGRES.newDatabase())) {
      Documents documents = storage.documents();
      Recording keyed = new Recording(actOn("a"), Optional.of(document("the receipt")));

      assertThat(documents.with(keyed).add(document("a"))).isTrue();
      assertThat(documents.with(new Recording(actOn("a"))).add(document("a"))).isFalse();
      assertThatThrownBy(() -> documents.with(keyed).add(document("b")))
          .hasMessageContaining("idempotency key");

      assertThat(documents.get("note", "b")).isEmpty();
      assertThat(rowsOf(storage)).hasSize(1);
    }
  }

  @Test
  void nodesThatWriteAtOnceKeepOneChain() {
    String url = POSTGRES.newDatabase();
    try (Storage one = PostgresServer.open(url);
        Storage other = PostgresServer.open(url)) {
      List<CompletableFuture<Void>> writers =
          Stream.of(one, other, one, other)
              .map(
                  node ->
                      CompletableFuture.runAsync(
                          () -> addNotes(node), task -> new Thread(task).start()))
              .toList();
      writers.forEach(CompletableFuture::join);

      List<JournalRow> rows = rowsOf(one);
      assertThat(rows).hasSize(200);
      Optional<Digest> previous = Optional.empty();
      for (JournalRow row : rows) {
        SealedAct sealed = SealedAct.read(row);
        assertThat(sealed.fits(row, previous)).as("%s", row).isTrue();
        previous = Optional.of(sealed.digest());
      }
    }
  }

  private static void addNotes(Storage node) {
    Stream.generate(() -> UUID.randomUUID().toString())
        .limit(50)
        .forEach(id -> node.documents().with(new Recording(actOn(id))).add(document(id)));
  }

  private static Act actOn(String id) {
    return Act.of(
        Act.Subject.PLUGIN, Act.Action.CREATED, id, Requester.named("ada"), Instant.EPOCH);
  }

  private static Documents.Document document(String id) {
    return new Documents.Document("note", id, Optional.empty(), "{}");
  }

  private static List<JournalRow> rowsOf(Storage storage) {
    Journal journal = storage.journal().orElseThrow();
    return journal.rows(0, journal.safePosition());
  }

  @Test
  void documentsAreRemovedAPageAtATime() {
    try (Storage storage = PostgresServer.open(POSTGRES.newDatabase())) {
      IntStream.range(0, Database.PAGE_ROWS + 10)
          .parallel()
          .forEach(number -> storage.documents().add(document("n" + number)));

      storage.documents().removeIf("note", each -> !each.id().endsWith("999"));

      assertThat(storage.documents().list("note")).containsExactly(document("n999"));
    }
  }
}
