package dev.orrery.engine.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A working folder on this machine's disk, which is kept in step with the one in the store. */
final class FolderCopy {
  private static final Logger LOG = LoggerFactory.getLogger(FolderCopy.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

  /** So that saving a large folder takes a small part of one core. */
  private static final int PAUSE_PER_WORK = 10;

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final FolderPaths paths;
  private final BiConsumer<Duration, Runnable> timer;
  private @Nullable StoredFolder stored;
  private FolderIndex index = FolderIndex.empty();
  private int users;
  private boolean saveIsDue;
  private volatile boolean lastSaveFailed;

  FolderCopy(FolderPaths paths, BiConsumer<Duration, Runnable> timer) {
    this.paths = paths;
    this.timer = timer;
  }

  FolderPaths paths() {
    return paths;
  }

  boolean lastSaveFailed() {
    return lastSaveFailed;
  }

  /**
   * Brings the copy up to date, and saves it now and then until each user has called {@link
   * #leave}.
   */
  synchronized void enter(StoredFolder source, PathRelocation relocation, Consumer<String> warn)
      throws IOException {
    if (!Files.isDirectory(paths.folder())) {
      // Or else every file would count as deleted.
      Files.deleteIfExists(paths.index());
      index = FolderIndex.empty();
    } else if (users == 0) {
      index = FolderIndex.read(paths.index());
    }
    PrivateFolders.make(paths.folder());
    Optional<FolderRevision> found = catchUpWithOwnSave(source);
    if (!found.equals(Optional.of(index.revision()))
        || !index.location().equals(paths.folder().toString())) {
      restore(source, found, relocation, warn);
    }
    stored = source;
    users++;
    saveAfter(SHORTEST_PAUSE);
  }

  /** The store may have taken a save just before a crash, or without saying so. */
  private Optional<FolderRevision> catchUpWithOwnSave(StoredFolder source) throws IOException {
    Optional<FolderRevision> found = source.revision();
    if (found.equals(Optional.of(index.revision().next()))) {
      keep(new FolderIndex(found.get(), index.location(), source.files(), Map.of()));
    }
    return found;
  }

  private void restore(
      StoredFolder source,
      Optional<FolderRevision> found,
      PathRelocation relocation,
      Consumer<String> warn)
      throws IOException {
    long storedNumber = found.map(FolderRevision::number).orElse(0L);
    // A number is skipped, so that a restore that is cut off is not taken for a save.
    long number = Math.max(storedNumber, index.revision().number()) + 2;
    FolderRevision own = new FolderRevision(index.revision().writer(), number);
    if (!source.takeOver(found, own)) {
      throw new IOException("another engine is still saving it");
    }
    Map<String, FileEntry> files = source.files();
    Path aside = paths.unsaved().resolve(Instant.now().toString());
    // A store that has nothing has deleted nothing.
    FolderIndex before = found.isEmpty() ? FolderIndex.empty() : index;
    List<String> moved =
        new FolderRestore(paths.folder(), before, source, aside)
            .run(files, storedNumber <= before.revision().number(), relocation);
    if (!moved.isEmpty()) {
      warn.accept(
          "the store has other versions of files in this machine's working folder, such as %s; this machine's are now in %s"
              .formatted(moved.get(0), aside));
    }
    keep(new FolderIndex(own, paths.folder().toString(), files, Map.of()));
  }

  /** Stores every change. */
  synchronized void save() throws IOException {
    lastSaveFailed = true;
    save(true);
    lastSaveFailed = false;
  }

  private void save(boolean complete) throws IOException {
    StoredFolder target = Objects.requireNonNull(stored);
    if (!Files.exists(paths.index())) {
      throw new IOException(paths.index() + " was removed while the folder was in use");
    }
    var unused = catchUpWithOwnSave(target);
    keep(new FolderSave(paths.folder(), index, target).run(complete));
  }

  private void keep(FolderIndex latest) throws IOException {
    if (!latest.equals(index)) {
      latest.write(paths.index());
      index = latest;
    }
  }

  synchronized void leave() {
    if (--users == 0) {
      index = FolderIndex.empty();
      stored = null;
    }
  }

  private void saveAfter(Duration pause) {
    if (!saveIsDue) {
      saveIsDue = true;
      timer.accept(pause, this::saveMeanwhile);
    }
  }

  /** For an operation whose machine dies before it ends. */
  private synchronized void saveMeanwhile() {
    saveIsDue = false;
    if (users == 0) {
      return;
    }
    long start = System.nanoTime();
    try {
      save(false);
    } catch (IOException | RuntimeException e) {
      LOG.debug("{} was not saved; the end of the operation reports that", paths.folder(), e);
    }
    Duration pause = Duration.ofNanos(System.nanoTime() - start).multipliedBy(PAUSE_PER_WORK);
    saveAfter(ObjectUtils.min(ObjectUtils.max(pause, SHORTEST_PAUSE), LONGEST_PAUSE));
  }
}
