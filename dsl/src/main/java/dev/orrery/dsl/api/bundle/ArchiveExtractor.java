package dev.orrery.dsl.api.bundle;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Writes an archive's entries below one folder and nowhere else, up to the limits. Of two entries
 * with one name the later wins, as with {@code tar}.
 */
final class ArchiveExtractor {
  private static final int OWNER_EXECUTES = 0100;

  private final Path archive;
  private final Path root;
  private final BundleLimits allowance;
  private final Map<Path, EntryName> names = new HashMap<>();
  private final Map<Path, Path> links = new LinkedHashMap<>();

  ArchiveExtractor(Path archive, Path root) {
    this.archive = archive;
    this.root = root.toAbsolutePath().normalize();
    this.allowance = new BundleLimits(archive, "let a script download what is large");
  }

  void run(Path packed, ArchiveFormat format) throws IOException {
    try {
      format.unpack(packed, this);
      // Links come last and hold no "..", so no chain of them leads out.
      for (Map.Entry<Path, Path> link : links.entrySet()) {
        Files.createDirectories(link.getKey().getParent());
        Files.createSymbolicLink(link.getKey(), link.getValue());
      }
    } catch (FileAlreadyExistsException e) {
      // A file and a folder, or names that differ in case where the disk cannot tell them apart.
      throw clash(root.relativize(Path.of(e.getFile())).toString());
    }
  }

  void expect(long entries) {
    allowance.requireRoomFor(entries);
  }

  /** Headers and skipped entries take time to unpack too. */
  InputStream boundedStream(InputStream packed) {
    return counted(packed, allowance::addPackedBytes);
  }

  void folder(EntryName name) {
    if (names.putIfAbsent(inside(root, name.text()), name) == null) {
      allowance.addEntry();
    }
  }

  void file(EntryName name, InputStream content, int mode) throws IOException {
    Path file = vacated(name);
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
      counted(content, allowance::addBytes).transferTo(out);
    }
    if ((mode & OWNER_EXECUTES) != 0) {
      DiskContent.makeExecutable(file);
    }
  }

  void symbolicLink(EntryName name, String target) throws IOException {
    Path link = vacated(name);
    links.put(link, inside(link.resolveSibling("."), target));
  }

  /** It keeps the content that its target has now. */
  void hardLink(EntryName name, String target) throws IOException {
    Path original = inside(root, target);
    if (!names.containsKey(original)) {
      throw new IOException("%s is a link to %s, which it lacks".formatted(name.text(), target));
    }
    // That is how tar stores a file that it was given twice.
    if (original.equals(inside(root, name.text()))) {
      return;
    }
    Path link = vacated(name);
    Path linked = links.get(original);
    if (linked == null) {
      Files.createLink(link, original);
    } else {
      links.put(link, linked);
    }
  }

  /** The entry's place, which is free. */
  private Path vacated(EntryName name) throws IOException {
    Path path = inside(root, name.text());
    EntryName earlier = names.put(path, name);
    if (earlier == null) {
      allowance.addEntry();
    } else if (earlier.isWrittenAs(name)) {
      links.remove(path);
      if (Files.isRegularFile(path)) {
        Files.delete(path);
      }
    } else {
      throw clash(name.text());
    }
    Path folder = path.resolveSibling(".").normalize();
    // Asking first is much quicker than being refused.
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return path;
  }

  private BundleException clash(String name) {
    return new BundleException(
        "'%s' has two entries that would both have the name %s; rename one"
            .formatted(archive, name));
  }

  private Path inside(Path folder, String name) {
    try {
      Path path = folder.resolve(name).normalize();
      if (path.startsWith(root)) {
        return path;
      }
    } catch (InvalidPathException e) {
      throw new BundleException("'" + archive + "' has an entry with an impossible name: " + name);
    }
    throw new BundleException("'" + archive + "' has an entry that leads outside it: " + name);
  }

  /** The sizes that an archive declares may be false, so the bytes are counted as they come. */
  private static InputStream counted(InputStream content, LongConsumer counter) {
    return new ProxyInputStream(content) {
      @Override
      protected void afterRead(int count) {
        counter.accept(Math.max(0, count));
      }

      @Override
      public long skip(long count) throws IOException {
        return Math.max(0, read(new byte[(int) Math.min(count, 8192)]));
      }
    };
  }
}
