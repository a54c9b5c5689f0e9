package dev.orrery.engine.folder;

import dev.orrery.engine.store.journal.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/**
 * What the store held when a copy on disk last agreed with it. It tells a file that is out of date
 * from one that is not saved yet.
 *
 * @param location where the copy was then
 * @param stamps those of the files that need not be read again while they keep them
 */
record FolderIndex(
    FolderRevision revision,
    String location,
    Map<String, FileEntry> files,
    Map<String, String> stamps) {
  /** That of a copy that the store has never heard of. */
  static FolderIndex empty() {
    return new FolderIndex(
        new FolderRevision(UUID.randomUUID().toString(), 0), "", Map.of(), Map.of());
  }

  static FolderIndex read(Path file) throws IOException {
    try {
      return StoredJson.read(Files.readAllBytes(file), FolderIndex.class);
    } catch (NoSuchFileException none) {
      return empty();
    }
  }

  void write(Path file) throws IOException {
    PrivateFolders.replace(
        file, PrivateFolders.draftOf(file), draft -> Files.write(draft, StoredJson.write(this)));
  }

  boolean knows(DiskFile file) {
    return file.stamp().equals(stamps.get(file.path()));
  }
}
