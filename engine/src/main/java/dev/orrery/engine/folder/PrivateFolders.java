package dev.orrery.engine.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.commons.io.function.IOConsumer;

/** Folders that only their owner may enter. No link inside one is ever followed. */
final class PrivateFolders {
  private static final Set<PosixFilePermission> MODE = PosixFilePermissions.fromString("rwx------");

  private PrivateFolders() {}

  static Path make(Path folder) throws IOException {
    Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(MODE));
    return Files.setPosixFilePermissions(folder, MODE);
  }

  /** Refuses a name that leads out of the folder, or that is not in its plainest form. */
  static Path inside(Path folder, String name) throws IOException {
    Path path = folder.resolve(name);
    if (!path.startsWith(folder) || !path.equals(path.normalize())) {
      throw new IOException("'%s' cannot be a path in %s".formatted(name, folder));
    }
    return path;
  }

  /** Its name ends as the original's does, so a purge finds it. */
  static Path draftOf(Path path) {
    return path.resolveSibling(".draft-" + path.getFileName());
  }

  /** The file changes whole or not at all, even if the power fails. */
  static void replace(Path file, Path draft, IOConsumer<Path> writer) throws IOException {
    delete(draft);
    writer.accept(Files.createFile(draft));
    DiskFile.sync(draft);
    Files.move(draft, file, ATOMIC_MOVE);
  }

  /** The copy appears whole or not at all. */
  static void copy(Path folder, Path copy) throws IOException {
    Path draft = draftOf(copy);
    delete(draft);
    copyContent(folder, make(draft));
    Files.move(draft, copy, ATOMIC_MOVE);
  }

  private static void copyContent(Path folder, Path copy) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        Path target = copy.resolve(folder.relativize(entry));
        if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
          copyContent(entry, Files.createDirectory(target));
        } else if (Files.isSymbolicLink(entry) || Files.isRegularFile(entry)) {
          Files.copy(entry, target, NOFOLLOW_LINKS, COPY_ATTRIBUTES);
        }
      }
    }
  }

  static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      if (!Files.isWritable(path)) {
        // As Go's module cache is.
        Files.setPosixFilePermissions(path, MODE);
      }
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          delete(entry);
        }
      }
    }
    Files.deleteIfExists(path);
  }
}
