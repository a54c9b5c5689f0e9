package dev.orrery.dsl.api.bundle;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Refuses a changed header, and an archive that was cut short between two entries. */
final class CheckedTarStream extends TarArchiveInputStream {
  private boolean sawEndMarker;

  CheckedTarStream(InputStream content) {
    super(content, "ISO-8859-1");
  }

  @Override
  public @Nullable TarArchiveEntry getNextEntry() throws IOException {
    TarArchiveEntry entry = super.getNextEntry();
    if (entry == null && !sawEndMarker) {
      throw new EOFException();
    }
    if (entry != null && !entry.isCheckSumOK()) {
      throw new IOException("it is damaged, or no archive: a header does not fit its checksum");
    }
    return entry;
  }

  /** The library also takes a missing record for the end. */
  @Override
  protected boolean isEOFRecord(byte @Nullable [] record) {
    boolean isEnd = super.isEOFRecord(record);
    sawEndMarker |= isEnd && record != null;
    return isEnd;
  }
}
