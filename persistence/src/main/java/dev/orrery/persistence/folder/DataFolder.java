package dev.orrery.persistence.folder;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.support.DraftFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.stream.Stream;

/** A data folder that this process holds. */
final class DataFolder implements AutoCloseable {
  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes the folder if it is missing, and locks it. */
  static DataFolder claim(Path path, FolderErrors errors) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw errors.notAFolder();
    }
    Files.createDirectories(path);
    requireWritable(path);
    // A folder that holds other things, such as /tmp, is not ours to close to others.
    if (isEmpty(path)) {
      restrict(path, "rwx------");
    }
    FileChannel lock = FileChannel.open(path.resolve("journal.lock"), CREATE, READ, WRITE);
    try {
      if (!tryLock(lock)) {
        throw errors.inUse();
      }
      return new DataFolder(path, lock);
    } catch (IOException | Refusal e) {
      lock.close();
      throw e;
    }
  }

  Path databaseFile() {
    return path.resolve("journal.mv.db");
  }

  boolean hasDatabase() throws IOException {
    return Files.exists(databaseFile()) && Files.size(databaseFile()) > 0;
  }

  /** H2's first write is two blocks that hold no data yet, and a kill can fall between them. */
  void discardHalfAHeader() throws IOException {
    if (hasDatabase() && Files.size(databaseFile()) == CheckedChannel.BLOCK_BYTES) {
      Files.delete(databaseFile());
    }
  }

  /** Makes sure that the database file exists, is private, and would be found after a power cut. */
  void secureDatabaseFile() throws IOException {
    if (Files.notExists(databaseFile())) {
      Files.createFile(databaseFile());
    }
    requireWritable(databaseFile());
    restrict(databaseFile(), "rw-------");
    DraftFile.syncFolderOf(databaseFile());
  }

  /** What {@link #note} left in the lock file; none if that is damaged. */
  Optional<FileVersion> noted() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(FileVersion.BYTES + 1);
    lock.read(bytes, 0);
    return FileVersion.decode(bytes.flip());
  }

  /** It is not synced: a note that a loss of power leaves behind only asks for too little. */
  void note(FileVersion progress) throws IOException {
    lock.write(progress.encode(), 0);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static void requireWritable(Path path) throws AccessDeniedException {
    if (!Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
  }

  private static boolean isEmpty(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.findAny().isEmpty();
    }
  }

  private static void restrict(Path path, String permissions) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
  }
}
