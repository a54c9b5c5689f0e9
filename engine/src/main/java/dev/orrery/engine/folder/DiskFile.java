package dev.orrery.engine.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.orrery.engine.folder.FileEntry.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A file, link or folder as it was seen on disk.
 *
 * @param changed when the system last noted any change to it, which no program can set
 */
record DiskFile(
    Path location, String path, Kind kind, int mode, long size, Instant modified, Instant changed) {
  private static final int PART_BYTES = 256 << 10;
  private static final int PERMISSIONS = 0777;

  /** Tools make these again, and they can be very large. */
  private static final List<String> LEFT_OUT = List.of(".terraform/providers", "__pycache__");

  /** All that a folder holds, each folder before its content. Sockets and pipes are left out. */
  static NavigableMap<String, DiskFile> allIn(Path folder) throws IOException {
    NavigableMap<String, DiskFile> found = new TreeMap<>();
    collect(folder, "", found);
    return found;
  }

  private static void collect(Path folder, String prefix, Map<String, DiskFile> found)
      throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String name = String.valueOf(entry.getFileName());
        if (!folder.resolve(name).equals(entry)) {
          throw new IOException("the name of " + entry + " is not UTF-8");
        }
        DiskFile file = at(entry, prefix + name).orElse(null);
        if (file == null || (file.isFolder() && LEFT_OUT.stream().anyMatch(entry::endsWith))) {
          continue;
        }
        found.put(file.path, file);
        if (file.isFolder()) {
          collect(entry, file.path + "/", found);
        }
      }
    } catch (NoSuchFileException | NotDirectoryException removedMeanwhile) {
      // Then it holds nothing.
    }
  }

  private static Optional<DiskFile> at(Path location, String path) throws IOException {
    Map<String, Object> seen;
    try {
      seen =
          Files.readAttributes(location, "unix:mode,size,lastModifiedTime,ctime", NOFOLLOW_LINKS);
    } catch (NoSuchFileException removedMeanwhile) {
      return Optional.empty();
    }
    int mode = (Integer) requireNonNull(seen.get("mode"));
    long size = (Long) requireNonNull(seen.get("size"));
    Instant modified = ((FileTime) requireNonNull(seen.get("lastModifiedTime"))).toInstant();
    Instant changed = ((FileTime) requireNonNull(seen.get("ctime"))).toInstant();
    return kindOf(mode)
        .map(
            kind ->
                new DiskFile(location, path, kind, mode & PERMISSIONS, size, modified, changed));
  }

  private static Optional<Kind> kindOf(int mode) {
    return switch (mode & 0170000) {
      case 0100000 -> Optional.of(Kind.FILE);
      case 0120000 -> Optional.of(Kind.LINK);
      case 0040000 -> Optional.of(Kind.FOLDER);
      default -> Optional.empty();
    };
  }

  boolean isFolder() {
    return kind == Kind.FOLDER;
  }

  /** The same as it is now, if it is still there. */
  Optional<DiskFile> again() throws IOException {
    return at(location, path);
  }

  /** Differs once the file has changed. */
  String stamp() {
    return isFolder()
        ? "folder " + mode
        : size + " " + changed.getEpochSecond() + "." + changed.getNano();
  }

  /** Reads it, and has each part of its content given an id. */
  FileEntry read(Function<byte[], String> idOf) throws IOException {
    if (kind != Kind.FILE) {
      String target = isFolder() ? "" : Files.readSymbolicLink(location).toString();
      return new FileEntry(path, kind, mode, 0, List.of(), target);
    }
    List<String> parts = new ArrayList<>();
    try (InputStream content = Files.newInputStream(location, NOFOLLOW_LINKS)) {
      // No further than it was long, or a log that grows would have no end.
      for (long left = size; left > 0; left -= PART_BYTES) {
        parts.add(idOf.apply(content.readNBytes((int) Math.min(left, PART_BYTES))));
      }
    }
    return new FileEntry(path, kind, mode, modified.toEpochMilli(), parts, "");
  }

  /** Else a loss of power could leave half a file, which would be taken for a later version. */
  static void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    } catch (NoSuchFileException removedMeanwhile) {
      // The next save sees that.
    }
  }
}
