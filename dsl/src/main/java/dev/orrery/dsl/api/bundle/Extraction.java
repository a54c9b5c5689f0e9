package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Writes an archive's entries below one folder and nowhere else, up to the limits. */
final class Extraction {
  private static final int LONGEST_LINK = 4096;

  private final Path archive;
  private final Path root;
  private final Allowance allowance;
  private final Map<Path, Path> links = new LinkedHashMap<>();

  Extraction(Path archive, Path root) {
    this.archive = archive;
    this.root = root.toAbsolutePath().normalize();
    this.allowance = new Allowance(archive, "let a script download what is large");
  }

  void run(Path packed, ArchiveFormat format) throws IOException {
    if (format == ArchiveFormat.ZIP) {
      unzip(packed);
    } else {
      try (InputStream file = new BufferedInputStream(Files.newInputStream(packed))) {
        untar(decompressed(file, format));
      }
    }
    // Links come last and hold no "..", so no chain of them leads out.
    for (Map.Entry<Path, Path> link : links.entrySet()) {
      Files.createDirectories(link.getKey().getParent());
      Files.createSymbolicLink(link.getKey(), link.getValue());
    }
  }

  private static InputStream decompressed(InputStream file, ArchiveFormat format)
      throws IOException {
    return switch (format) {
      case TAR_GZ -> new GZIPInputStream(file);
      case TAR_BZ2 -> new BZip2CompressorInputStream(file, true);
      case TAR, ZIP -> file;
    };
  }

  private void unzip(Path packed) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(packed).get()) {
      ZipDirectory.verify(zip, packed);
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        Path path = place(entry.getName());
        try (CheckedInputStream content =
            new CheckedInputStream(counted(zip.getInputStream(entry), allowance), new CRC32())) {
          if (entry.isUnixSymlink()) {
            String target = new String(content.readNBytes(LONGEST_LINK), UTF_8);
            links.put(path, inside(path.resolveSibling("."), target));
          } else if (!entry.isDirectory()) {
            write(path, content);
          }
          content.transferTo(OutputStream.nullOutputStream());
          if (content.getChecksum().getValue() != entry.getCrc()) {
            throw new ZipException(
                "it is damaged: " + entry.getName() + " does not fit its checksum");
          }
        }
      }
    }
  }

  private void untar(InputStream stream) throws IOException {
    // Headers and skipped entries take time to unpack too, and a sparse file exceeds its stream.
    Allowance streamed = new Allowance(archive, "let a script download what is large");
    try (InputStream content = counted(stream, streamed);
        TarArchiveInputStream tar = new CheckedTarStream(content)) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Path path = place(entry.getName());
        if (entry.isSymbolicLink()) {
          links.put(path, inside(path.resolveSibling("."), entry.getLinkName()));
        } else if (entry.isLink()) {
          links.put(path, inside(root, entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          write(path, counted(tar, allowance));
        }
      }
      // The compression's checksum comes last.
      content.transferTo(OutputStream.nullOutputStream());
    }
  }

  private Path place(String name) {
    allowance.addEntry();
    return inside(root, name);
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

  private static void write(Path file, InputStream content) throws IOException {
    Files.createDirectories(file.getParent());
    try (OutputStream out = Files.newOutputStream(file)) {
      content.transferTo(out);
    }
  }

  /** The sizes that an archive declares may be false, so the bytes are counted as they come. */
  private static InputStream counted(InputStream content, Allowance against) {
    return new ProxyInputStream(content) {
      @Override
      protected void afterRead(int count) {
        against.addBytes(Math.max(0, count));
      }

      @Override
      public long skip(long count) throws IOException {
        return Math.max(0, read(new byte[(int) Math.min(count, 8192)]));
      }
    };
  }
}
