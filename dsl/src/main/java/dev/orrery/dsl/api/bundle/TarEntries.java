package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Reads a tar archive. */
final class TarEntries {
  /** The types of entry that have a file's content. Labels, pipes and devices have none. */
  private static final String FILE_TYPES = "\0" + "07S";

  private TarEntries() {}

  static void unpack(InputStream stream, ArchiveExtractor into) throws IOException {
    try (InputStream content = into.boundedStream(stream);
        TarArchiveInputStream tar = new CheckedTarStream(content)) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        EntryName name = decode(entry.getName());
        if (entry.isSymbolicLink()) {
          into.symbolicLink(name, decode(entry.getLinkName()).text());
        } else if (entry.isLink()) {
          into.hardLink(name, decode(entry.getLinkName()).text());
        } else if (entry.isDirectory()) {
          into.folder(name);
        } else if (FILE_TYPES.indexOf(entry.getLinkFlag()) >= 0) {
          into.file(name, tar, entry.getMode());
        }
      }
      // The compression's checksum comes last.
      content.transferTo(OutputStream.nullOutputStream());
    }
  }

  /** The library gives a header's name byte by byte, and a pax header's as text. */
  private static EntryName decode(String name) {
    return name.chars().allMatch(character -> character <= 0xFF)
        ? EntryName.decode(name.getBytes(ISO_8859_1), ISO_8859_1)
        : new EntryName(name, name);
  }
}
