package dev.orrery.engine.folder;

import static java.util.Objects.requireNonNull;

import dev.orrery.engine.folder.FileEntry.Kind;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Stores what has changed in a copy on disk since its index was written. */
final class FolderSave {
  /** A file that changed this recently may be half written. */
  private static final Duration QUIET = Duration.ofMillis(100);

  /** Some file systems give the same time to changes that are this far apart. */
  private static final Duration TICK = Duration.ofSeconds(2);

  private static final int MOST_READS = 3;

  private final Path folder;
  private final FolderIndex before;
  private final FolderUpload upload;
  private final Map<String, FileEntry> files = new HashMap<>();
  private final Map<String, String> stamps = new HashMap<>();

  FolderSave(Path folder, FolderIndex before, StoredFolder stored) {
    this.folder = folder;
    this.before = before;
    this.upload = new FolderUpload(stored);
  }

  /**
   * Gives the new index.
   *
   * @param complete false to leave the files that are being written for the next save
   */
  FolderIndex run(boolean complete) throws IOException {
    boolean postponed = false;
    for (DiskFile file : DiskFile.allIn(folder).values()) {
      if (before.knows(file)) {
        files.put(file.path(), requireNonNull(before.files().get(file.path())));
        stamps.put(file.path(), file.stamp());
      } else if (complete) {
        readLatest(file);
      } else {
        postponed |= !(isOlderThan(QUIET, file) && read(file, false));
      }
    }
    if (postponed) {
      // What seems deleted may only have been renamed to a file that is postponed.
      before.files().forEach(files::putIfAbsent);
    }
    if (files.equals(before.files())) {
      return new FolderIndex(before.revision(), before.location(), files, stamps);
    }
    syncChanged();
    if (!upload.commit(before, files)) {
      throw new IOException("another engine has taken it over");
    }
    return new FolderIndex(before.revision().next(), before.location(), files, stamps);
  }

  /** A file that never rests, such as a server's log, is taken as it was last read. */
  private void readLatest(DiskFile first) throws IOException {
    Optional<DiskFile> file = Optional.of(first);
    for (int reads = 1; file.isPresent() && !read(file.get(), reads >= MOST_READS); reads++) {
      file = first.again();
    }
  }

  /** Returns false if it has changed meanwhile, unless it is taken all the same. */
  private boolean read(DiskFile file, boolean evenIfChanged) throws IOException {
    boolean trusted = isOlderThan(TICK, file);
    FileEntry entry;
    try {
      entry = file.read(upload::add);
    } catch (NoSuchFileException removedMeanwhile) {
      return evenIfChanged;
    }
    if (!evenIfChanged && !file.again().map(DiskFile::stamp).equals(Optional.of(file.stamp()))) {
      return false;
    }
    files.put(file.path(), entry);
    if (trusted) {
      stamps.put(file.path(), file.stamp());
    }
    return true;
  }

  private static boolean isOlderThan(Duration age, DiskFile file) {
    return file.isFolder()
        || Duration.between(file.changed(), Instant.now()).abs().compareTo(age) > 0;
  }

  private void syncChanged() throws IOException {
    Set<Path> changed = new HashSet<>();
    for (FileEntry file : files.values()) {
      if (!file.equals(before.files().get(file.path()))) {
        Path location = folder.resolve(file.path());
        changed.add(requireNonNull(location.getParent()));
        if (file.kind() == Kind.FILE) {
          changed.add(location);
        }
      }
    }
    for (Path each : changed) {
      DiskFile.sync(each);
    }
  }
}
