package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;

/** Reads a zip archive. */
final class ZipEntries {
  private static final int LONGEST_LINK = 4096;
  private static final Set<ZipMethod> METHODS =
      EnumSet.of(
          ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED, ZipMethod.BZIP2);

  private ZipEntries() {}

  static void unpack(Path packed, ArchiveExtractor into) throws IOException {
    long stated = ZipDirectory.statedCount(packed);
    into.expect(stated);
    try (ZipFile zip = ZipFile.builder().setPath(packed).get()) {
      List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
      ZipDirectory.verify(entries, stated, packed);
      boolean hasSlashes = entries.stream().anyMatch(entry -> entry.getName().contains("/"));
      for (ZipArchiveEntry entry : entries) {
        EntryName name = nameOf(entry);
        // On Unix a backslash may be part of a name.
        if (!hasSlashes || entry.getPlatform() != ZipArchiveEntry.PLATFORM_UNIX) {
          name = new EntryName(name.text().replace('\\', '/'), name.written());
        }
        unpack(zip, entry, name, into);
      }
    }
  }

  private static EntryName nameOf(ZipArchiveEntry entry) {
    EntryName name = EntryName.decode(entry.getRawName(), Charset.forName("IBM437"));
    return entry.getNameSource() == ZipArchiveEntry.NameSource.UNICODE_EXTRA_FIELD
        ? new EntryName(entry.getName(), name.written())
        : name;
  }

  private static void unpack(
      ZipFile zip, ZipArchiveEntry entry, EntryName name, ArchiveExtractor into)
      throws IOException {
    requireReadable(entry, name.text());
    try (CheckedInputStream content =
        new CheckedInputStream(into.boundedStream(zip.getInputStream(entry)), new CRC32())) {
      if (entry.isUnixSymlink()) {
        into.symbolicLink(name, new String(content.readNBytes(LONGEST_LINK), UTF_8));
      } else if (name.text().endsWith("/")) {
        into.folder(name);
      } else {
        into.file(name, content, entry.getUnixMode());
      }
      content.transferTo(OutputStream.nullOutputStream());
      if (content.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("it is damaged: " + name.text() + " does not fit its checksum");
      }
    }
  }

  private static void requireReadable(ZipArchiveEntry entry, String name) throws ZipException {
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      throw new ZipException(name + " is encrypted; make the archive without a password");
    }
    ZipMethod method = ZipMethod.getMethodByCode(entry.getMethod());
    if (!METHODS.contains(method)) {
      throw new ZipException(
          "%s is compressed with the method %s, which is not supported; use Deflate"
              .formatted(name, method == null ? entry.getMethod() : method));
    }
  }
}
