package dev.orrery.persistence;

import static dev.orrery.persistence.SampleRows.AWKWARD;
import static dev.orrery.persistence.SampleRows.KEY;
import static dev.orrery.persistence.SampleRows.OTHER_KEY;
import static dev.orrery.persistence.SampleRows.blueprint;
import static dev.orrery.persistence.SampleRows.deployment;
import static dev.orrery.persistence.SampleRows.event;
import static dev.orrery.persistence.SampleRows.events;
import static dev.orrery.persistence.SampleRows.execution;
import static dev.orrery.persistence.SampleRows.line;
import static dev.orrery.persistence.SampleRows.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.api.SecretInfo;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.spi.storage.BlobRemoval;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.Listing.PutDeployment;
import dev.orrery.spi.storage.Listing.PutExecution;
import dev.orrery.spi.storage.Listing.RemoveDeployment;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Notice;
import dev.orrery.spi.storage.Safe;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.StoredEvent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every kind of storage promises. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class StorageContract {
  private static EventWriters scribes;
  private Storage storage;

  /** Opens the store of that name, which is empty at the start of each test. */
  abstract Storage open(String name);

  @BeforeAll
  static void startActors() {
    scribes = new EventWriters();
  }

  @AfterAll
  static void stopActors() {
    scribes.close();
  }

  @BeforeEach
  void openStorage() {
    storage = open("main");
  }

  @AfterEach
  void closeStorage() {
    storage.close();
  }

  private void reopen() {
    storage.close();
    storage = open("main");
  }

  private EventWriters.Handle actor(String stream) {
    return scribes.start(storage, stream);
  }

  @Test
  void anActorRecoversItsEventsWithoutTheirListingsAndCarriesOn() {
    StoredEvent large = new StoredEvent("noted", AWKWARD.repeat(100_000), List.of());
    actor(KEY).write(event(1, new RemoveDeployment("none")), large);
    reopen();
    actor(KEY).write(event(3));

    assertThat(actor(KEY).events()).containsExactly(event(1), large, event(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {999, 1000, 1001, 2500})
  void aLongStreamIsReadWhole(int length) {
    actor(KEY).writeLater(events(length)).join();
    List<Long> sequences = new ArrayList<>();
    storage.history().readStream(KEY, 0, row -> sequences.add(row.sequence()));

    assertThat(actor(KEY).events()).isEqualTo(events(length));
    assertThat(sequences).isEqualTo(LongStream.rangeClosed(1, length).boxed().toList());
    assertThat(rows(storage, KEY, 0)).map(JournalRow::sequence).isEqualTo(sequences);
  }

  @Test
  void aDeploymentsHistoryIsItsStreamsInJournalOrder() {
    EventWriters.Handle web = actor(KEY + "/web");
    web.write(event(1), event(2));
    actor(OTHER_KEY).write(event(3));
    actor(KEY).write(event(4));
    web.write(event(5));

    List<JournalRow> rows = rows(storage, KEY, 0);
    assertThat(rows)
        .extracting(
            JournalRow::stream, JournalRow::sequence, JournalRow::payload, JournalRow::endsWrite)
        .containsExactly(
            tuple(KEY + "/web", 1L, event(1).payload(), false),
            tuple(KEY + "/web", 2L, event(2).payload(), true),
            tuple(KEY, 1L, event(4).payload(), true),
            tuple(KEY + "/web", 3L, event(5).payload(), true));
    assertThat(rows).map(JournalRow::type).containsOnly("counted");
    assertThat(rows(storage, KEY, rows.get(1).position())).isEqualTo(rows.subList(2, 4));

    List<JournalRow> ofWeb = new ArrayList<>();
    storage.history().readStream(KEY + "/web", 1, ofWeb::add);
    assertThat(ofWeb).containsExactly(rows.get(1), rows.get(3));
  }

  @Test
  void aReaderSeesOnlyWholeWrites() {
    EventWriters.Handle actor = actor(KEY);
    List<CompletableFuture<List<StoredEvent>>> writes =
        IntStream.range(0, 30).mapToObj(i -> actor.writeLater(events(333))).toList();
    do {
      assertThat(rows(storage, KEY, 0).size() % 333).isZero();
    } while (!writes.get(29).isDone());
    assertThat(rows(storage, KEY, 0)).hasSize(30 * 333);
  }

  @Test
  void aSecondWriterIsFencedOutWithAllThatItWrote() {
    EventWriters.Handle owner = actor(KEY);
    EventWriters.Handle stale = actor(KEY);
    assertThat(stale.events()).isEmpty();
    owner.write(event(1));

    PutDeployment listing = new PutDeployment(deployment("shop", DeploymentState.CREATED));
    assertThatThrownBy(() -> stale.write(event(8, listing), event(9)))
        .isInstanceOf(CompletionException.class);
    owner.write(event(2));

    assertThat(actor(KEY).events()).containsExactly(event(1), event(2));
    assertThat(storage.catalog().summaries()).isEmpty();
  }

  @Test
  void badWritesFailAloneAndLeaveNothing() {
    List<EventWriters.Handle> actors =
        IntStream.range(0, 400).mapToObj(i -> actor(KEY + "/" + i)).toList();
    actors.forEach(EventWriters.Handle::events);
    // The first event of a bad write is stored, with its listing, before the second fails.
    StoredEvent good = event(1, new PutDeployment(deployment("lost", DeploymentState.CREATED)));
    StoredEvent bad = new StoredEvent(null, "{}", List.of());

    List<CompletableFuture<List<StoredEvent>>> writes =
        IntStream.range(0, 400)
            .mapToObj(i -> actors.get(i).writeLater(i % 10 == 5 ? List.of(good, bad) : events(2)))
            .toList();

    for (int i = 0; i < 400; i++) {
      boolean failed = writes.get(i).handle((events, failure) -> failure != null).join();
      assertThat(failed).as("write %d failed", i).isEqualTo(i % 10 == 5);
    }
    assertThat(rows(storage, KEY, 0)).hasSize(2 * 360);
    assertThat(storage.catalog().summaries()).isEmpty();
    assertThat(actor(KEY + "/5").events()).isEmpty();
  }

  @Test
  void thousandsOfActorsWriteAtOnce() {
    IntStream.range(0, 5000)
        .mapToObj(i -> actor(KEY + "/" + i).writeLater(events(1)))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(rows(storage, KEY, 0).stream().map(JournalRow::stream).distinct()).hasSize(5000);
  }

  @Test
  void twoStoresShareAnActorSystemAndNothingElse() {
    try (Storage other = open("other")) {
      actor(KEY).write(event(1));
      scribes.start(other, KEY).write(event(2));

      assertThat(actor(KEY).events()).containsExactly(event(1));
      assertThat(scribes.start(other, KEY).events()).containsExactly(event(2));
      assertThat(other.reserveNumbers(1)).isNotEqualTo(storage.reserveNumbers(1));
    }
  }

  @Test
  void aNoticeStaysUntilItIsDismissedAsItWasRead() {
    Dependency proxy = new Dependency("web", AWKWARD, Dependency.Kind.PROXY);
    Dependency reader = new Dependency("all", AWKWARD, Dependency.Kind.FUNCTION);
    actor(KEY)
        .write(
            event(1, new Listing.AddDependency(proxy), new Listing.AddDependency(reader)),
            event(2, new Listing.Notify(AWKWARD), new Listing.AddDependency(proxy)));
    reopen();
    Catalog catalog = storage.catalog();
    Notice first = catalog.notices().get(0);
    actor(KEY).write(event(3, new Listing.Notify("web")));

    catalog.dismiss(first);
    assertThat(catalog.noticesAbout("web"))
        .containsExactly(new Notice(proxy, 2))
        .isEqualTo(catalog.noticesAbout(AWKWARD));
    catalog.dismiss(new Notice(proxy, 2));
    assertThat(catalog.notices()).isEmpty();

    assertThat(catalog.consumersOf(AWKWARD)).containsExactly(reader, proxy);
    assertThat(catalog.producersOf("web")).containsExactly(proxy);
    actor(KEY).write(event(4, new Listing.RemoveDependencies("web")));
    assertThat(catalog.dependencies()).containsExactly(reader);
  }

  @Test
  void keysAndSecretsAreKeptAndKeysAreRewrappedAllOrNone() {
    Safe.Secret secret =
        new Safe.Secret(new SecretInfo(AWKWARD, true, "ada", Instant.EPOCH, Instant.EPOCH), "x");
    assertThat(storage.safe().addSecret(secret)).isTrue();
    assertThat(storage.safe().addSecret(secret)).isFalse();
    storage.safe().addKey("a", "one");
    storage.safe().addKey("b", "two");
    assertThat(storage.safe().addKey("a", "other")).isEqualTo("one");

    assertThatThrownBy(
            () ->
                storage
                    .safe()
                    .rewrapKeys((id, wrapped) -> wrapped.substring(id.equals("a") ? 1 : 9)))
        .isInstanceOf(Refusal.class);
    storage.safe().rewrapKeys((id, wrapped) -> id + wrapped);
    reopen();

    assertThat(storage.safe().key("a")).contains("aone");
    assertThat(storage.safe().key("b")).contains("btwo");
    assertThat(storage.safe().secrets()).containsExactly(secret);
    assertThat(storage.safe().removeSecret(AWKWARD)).isTrue();
    assertThat(storage.safe().secret(AWKWARD)).isEmpty();
  }

  @Test
  void listingsKeepTheCatalog() {
    DeploymentSummary shop = deployment("shop", DeploymentState.STARTED);
    DeploymentSummary odd = deployment(AWKWARD, DeploymentState.CREATED);
    ExecutionInfo failed = execution("z", "shop", ExecutionStatus.FAILED);
    ExecutionInfo running = execution("y", AWKWARD, ExecutionStatus.STARTED);
    ExecutionInfo cancelling = execution("x", "shop", ExecutionStatus.KILL_CANCELLING);
    actor(KEY)
        .write(
            event(1, new PutDeployment(deployment("shop", DeploymentState.CREATED))),
            event(2, new PutExecution(execution("z", "shop", ExecutionStatus.STARTED))),
            event(3, new PutDeployment(odd), new PutExecution(running)),
            event(4, new PutExecution(cancelling)),
            event(5, new PutExecution(failed), new PutDeployment(shop)));
    reopen();

    Catalog catalog = storage.catalog();
    assertThat(catalog.summaries()).containsExactly(odd, shop);
    assertThat(catalog.summary(AWKWARD)).contains(odd);
    assertThat(catalog.execution("z")).contains(failed);
    assertThat(catalog.executions()).containsExactly(failed, running, cancelling);
    assertThat(catalog.executionsOf("shop")).containsExactly(failed, cancelling);
    assertThat(catalog.unfinishedExecutions()).containsExactly(running, cancelling);
    assertThat(catalog.executionsCausedBy("cause of y")).containsExactly(running);

    actor(KEY).write(event(6, new RemoveDeployment("shop")));
    assertThat(catalog.deployment("shop")).isEmpty();
    assertThat(catalog.execution("z")).isEmpty();
    assertThat(catalog.executions()).containsExactly(running);
  }

  @Test
  void blueprintsAreAddedReplacedAndRemoved() {
    BlueprintInfo plain = blueprint("shop", Optional.empty());
    BlueprintInfo described = blueprint("shop", Optional.of(AWKWARD.repeat(10_000)));
    BlueprintInfo capital = blueprint("Shop", Optional.of(""));
    BlueprintInfo longest = blueprint("🪐".repeat(200), Optional.empty());

    assertThat(storage.catalog().addBlueprint(plain)).isTrue();
    assertThat(storage.catalog().addBlueprint(described)).isFalse();
    assertThat(storage.catalog().blueprint("shop")).contains(plain);
    List.of(longest, described, capital).forEach(storage.catalog()::putBlueprint);
    reopen();

    assertThat(storage.catalog().blueprints()).containsExactly(capital, described, longest);
    assertThat(storage.catalog().removeBlueprint("shop")).isTrue();
    assertThat(storage.catalog().removeBlueprint("shop")).isFalse();
    assertThat(storage.catalog().blueprint("shop")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 256 * 1024, 256 * 1024 + 1, 20_000_000})
  void aBlobComesBackAsItWas(int size) {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    Digest digest = Digest.of(content);
    assertThat(storage.blobs().get(digest)).isEmpty();

    assertThat(storage.blobs().put(content)).isEqualTo(digest);
    assertThat(storage.blobs().put(content)).isEqualTo(digest);
    reopen();

    assertThat(storage.blobs().get(digest).map(Digest::of)).contains(digest);
  }

  @Test
  void aLargeFileIsStoredWholeOrNotAtAllAndRemovedWhole() throws IOException {
    byte[] content = new byte[9_000_000];
    Digest digest = Digest.of(content);
    FileContent changing =
        new FileContent() {
          private int reads;

          @Override
          public InputStream open() {
            byte[] now = content.clone();
            now[8_000_000] = (byte) ++reads;
            return new ByteArrayInputStream(reads < 3 ? content : now);
          }

          @Override
          public long size() {
            return content.length;
          }
        };
    BlobRemoval removal = storage.blobRemoval().orElseThrow();

    assertThatThrownBy(() -> storage.blobs().putFiles(List.of(changing)))
        .hasMessageContaining("changed");
    assertThat(storage.blobs().getFile(digest)).isEmpty();
    assertThat(removal.released()).extracting(BlobRemoval.Released::digest).containsExactly(digest);

    assertThat(storage.blobs().putFiles(List.of(FileContent.of(content)))).containsExactly(digest);
    FileContent stored = storage.blobs().getFile(digest).orElseThrow();
    assertThat(stored.size()).isEqualTo(content.length);
    assertThat(Digest.of(stored)).isEqualTo(digest);
    assertThat(removal.released()).isEmpty();

    removal.release(List.of(digest), Optional.empty(), Instant.EPOCH);
    removal.remove(removal.released());
    assertThat(removal.released()).isEmpty();
    assertThat(storage.blobs().getFile(digest)).isEmpty();
    assertThatThrownBy(stored::size).hasMessageContaining("damaged");
  }

  @Test
  void aSnapshotReplacesTheOneBeforeItAndNoOther() {
    byte[] large = new byte[1_000_000];
    new Random(1).nextBytes(large);
    byte[] small = {1, 2, 3};
    assertThat(storage.snapshots().get("one")).isEmpty();

    storage.snapshots().put("one", large);
    storage.snapshots().put("other", large);
    storage.snapshots().put("one", small);
    reopen();

    assertThat(storage.snapshots().get("one")).contains(small);
    assertThat(storage.snapshots().get("other").map(Digest::of)).contains(Digest.of(large));
  }

  @Test
  void logLinesComeBackInOrder() {
    List<LogLine> lines = new ArrayList<>();
    lines.add(line("first", SampleRows.LINK, "\0" + AWKWARD.repeat(100_000)));
    IntStream.range(0, 2500).forEach(i -> lines.add(line("first", SampleRows.CREATE, "line " + i)));
    lines.add(
        new LogLine(SampleRows.NOON, "shop", "first", Optional.empty(), LogLevel.INFO, "own"));
    storage.logs().append(lines.subList(0, 10));
    storage.logs().append(List.of(line("second", SampleRows.CREATE, "elsewhere")));
    storage.logs().append(lines.subList(10, lines.size()));
    reopen();

    List<LogLine> read = new ArrayList<>();
    storage.logs().read("first", (line, after) -> read.add(line));
    assertThat(read).isEqualTo(lines);
  }

  @Test
  void oldLogLinesGo() {
    LogLine late =
        new LogLine(
            SampleRows.NOON.plusSeconds(9),
            "shop",
            "first",
            Optional.empty(),
            LogLevel.INFO,
            "late");
    storage.logs().append(List.of(line("first", SampleRows.CREATE, "early"), late));
    storage.logs().removeBefore(late.time());

    List<LogLine> read = new ArrayList<>();
    storage.logs().read("first", (line, after) -> read.add(line));
    assertThat(read).containsExactly(late);
  }

  @Test
  void aDocumentChangesOnlyFromWhatWasReadAndGoesWithItsDeployment() {
    Documents.Document first =
        new Documents.Document("schedule", AWKWARD, Optional.of("shop"), "1");
    Documents.Document second =
        new Documents.Document("schedule", AWKWARD, Optional.of("shop"), "2");
    assertThat(storage.documents().add(first)).isFalse();
    actor(KEY).write(event(1, new PutDeployment(deployment("shop", DeploymentState.CREATED))));

    assertThat(storage.documents().add(first)).isTrue();
    assertThat(storage.documents().add(second)).isFalse();
    assertThat(storage.documents().replace("0", second)).isFalse();
    assertThat(storage.documents().replace("1", second)).isTrue();
    reopen();
    assertThat(storage.documents().list("schedule")).containsExactly(second);
    List<String> ids =
        IntStream.range(0, 150).mapToObj(i -> i == 149 ? AWKWARD : "no" + i).toList();
    assertThat(storage.documents().getAll("schedule", ids)).containsExactly(second);
    assertThat(storage.documents().getAll("user", ids)).isEmpty();

    actor(KEY).write(event(2, new RemoveDeployment("shop")));
    assertThat(storage.documents().get("schedule", AWKWARD)).isEmpty();
  }

  @Test
  void numbersAreNeverGivenTwice() {
    long first = storage.reserveNumbers(10);
    assertThat(first).isBetween(0L, Long.parseLong("zzzzzz", 36));
    reopen();

    assertThat(IntStream.range(0, 50).parallel().mapToObj(i -> storage.reserveNumbers(3)).sorted())
        .isEqualTo(LongStream.range(0, 50).mapToObj(i -> first + 10 + 3 * i).toList());
  }

  @Test
  void anInterruptedCallerIsServedAndStaysInterrupted() {
    byte[] content = AWKWARD.getBytes(UTF_8);
    Thread.currentThread().interrupt();
    Digest digest = storage.blobs().put(content);
    storage.catalog().putBlueprint(blueprint("shop", Optional.empty()));
    reopen();
    Optional<byte[]> read = storage.blobs().get(digest);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(read).contains(content);
    assertThat(storage.catalog().blueprints()).hasSize(1);
  }

  @Test
  void aClosedStorageRefusesAndLeavesNoThread() {
    EventWriters.Handle actor = actor(KEY);
    actor.write(event(1));
    storage.close();

    assertThatThrownBy(() -> actor.write(event(2))).isInstanceOf(CompletionException.class);
    assertThatThrownBy(storage.catalog()::blueprints)
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.reason()).isEqualTo(Refusal.Reason.UNAVAILABLE))
        .hasMessageEndingWith("is closed");
    assertThat(Thread.getAllStackTraces().keySet())
        .map(Thread::getName)
        .noneMatch(name -> name.matches("(?i).*(orrery|h2|mvstore|slick|hikari).*"));
  }
}
