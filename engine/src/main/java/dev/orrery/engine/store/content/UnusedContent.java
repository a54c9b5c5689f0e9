package dev.orrery.engine.store.content;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.BlobRemoval;
import dev.orrery.spi.storage.BlobRemoval.Released;
import dev.orrery.spi.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the content that no blueprint, plugin or history names any longer. Every call may block.
 *
 * <p>Work that began before a deletion may be about to name its content. So that goes at once only
 * if there can be no such work, and otherwise when any has long ended.
 */
public final class UnusedContent {
  private static final Logger LOG = LoggerFactory.getLogger(UnusedContent.class);
  private static final Duration GRACE = Duration.ofHours(1);

  private final Storage storage;
  private final Supplier<List<Digest>> pluginFiles;
  private final BooleanSupplier hasOpenRequests;
  private final InstantSource clock;
  private final AtomicInteger changes = new AtomicInteger();

  public UnusedContent(
      Storage storage,
      Supplier<List<Digest>> pluginFiles,
      BooleanSupplier hasOpenRequests,
      InstantSource clock) {
    this.storage = storage;
    this.pluginFiles = pluginFiles;
    this.hasOpenRequests = hasOpenRequests;
    this.clock = clock;
  }

  /** Runs work that adds or deletes a blueprint, a plugin or a deployment's hold on one. */
  public <T> T changing(Supplier<T> work) {
    changes.incrementAndGet();
    try {
      return work.get();
    } finally {
      changes.decrementAndGet();
    }
  }

  /** Comes before the deletion, so that a crash between the two leaves nothing behind. */
  public void releaseBlueprint(BlueprintInfo blueprint) {
    release(uses -> uses.ofBlueprint(blueprint));
  }

  /** The same for a plugin. */
  public void releaseFiles(Digest list) {
    release(uses -> uses.ofList(list));
  }

  /** The same for a purge. */
  public void releaseHistory(String key) {
    release(uses -> uses.ofBlueprintsIn(key, storage.history()));
  }

  /** The same for the rows that an archive has taken over. */
  public void releaseArchived(
      String key, Set<Digest> own, Set<Digest> content, Set<Digest> fileLists) {
    storage
        .blobRemoval()
        .ifPresent(removal -> removal.release(own, Optional.of(key), clock.instant()));
    release(
        uses -> {
          content.forEach(uses::of);
          fileLists.forEach(uses::ofList);
        });
  }

  /** Damaged content must not keep its blueprint from being deleted. */
  private void release(Consumer<ContentUses> user) {
    Optional<BlobRemoval> removal = storage.blobRemoval();
    if (removal.isPresent()) {
      Set<Digest> content = new HashSet<>();
      orWarn(() -> user.accept(new ContentUses(storage.blobs(), content::add)));
      removal.get().release(content, Optional.empty(), clock.instant());
    }
  }

  /** Removes what was released, and has no other user. After a failure, the next call does it. */
  public void remove() {
    storage.blobRemoval().ifPresent(removal -> orWarn(() -> remove(removal)));
  }

  private void remove(BlobRemoval removal) {
    // In this order: whoever saw the content before its release is still at work, or has named it.
    List<Released> due = removal.released();
    if (!due.isEmpty() && !isQuiet(removal)) {
      Instant limit = clock.instant().minus(GRACE);
      due = due.stream().filter(each -> each.at().isBefore(limit)).toList();
    }
    if (due.isEmpty()) {
      return;
    }
    Map<Digest, Released> unused = new HashMap<>();
    due.forEach(each -> unused.put(each.digest(), each));
    ContentUses uses = new ContentUses(storage.blobs(), unused::remove);

    due.stream()
        .flatMap(each -> each.owner().stream())
        .distinct()
        .forEach(key -> uses.ofAllStreams(key, storage.history()));
    Set<Digest> shared =
        unused.values().stream()
            .filter(each -> each.owner().isEmpty())
            .map(Released::digest)
            .collect(Collectors.toCollection(HashSet::new));
    if (!shared.isEmpty()) {
      removeUsed(shared, removal);
      unused.values().removeIf(each -> each.owner().isEmpty() && !shared.contains(each.digest()));
    }
    removal.remove(due.stream().filter(each -> unused.containsKey(each.digest())).toList());
    removal.keep(due.stream().filter(each -> !unused.containsKey(each.digest())).toList());
  }

  private void removeUsed(Set<Digest> content, BlobRemoval removal) {
    ContentUses uses = new ContentUses(storage.blobs(), content::remove);
    storage.catalog().blueprints().forEach(uses::ofBlueprint);
    pluginFiles.get().forEach(uses::ofList);
    removal.readDeploymentKeys(
        key -> {
          if (!content.isEmpty()) {
            uses.ofOwnStream(key, storage.history());
          }
        });
  }

  private boolean isQuiet(BlobRemoval removal) {
    return !removal.isShared()
        && changes.get() == 0
        && !hasOpenRequests.getAsBoolean()
        && storage.catalog().unfinishedExecutions().isEmpty();
  }

  private static void orWarn(Runnable work) {
    try {
      work.run();
    } catch (Refusal e) {
      LOG.warn("Unused files are not removed: {}", e.getMessage());
    }
  }
}
