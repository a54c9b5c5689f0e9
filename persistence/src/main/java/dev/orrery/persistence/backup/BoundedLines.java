package dev.orrery.persistence.backup;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** Lines of a limited length. A megabyte of gzip can unpack to one of a gigabyte. */
final class BoundedLines extends ProxyReader {
  private final BufferedReader lines = new BufferedReader(this);
  private final long longest;
  private long inThisLine;

  /** A line beyond the limit. */
  static final class TooLong extends IOException {}

  BoundedLines(Reader text, long longest) {
    super(text);
    this.longest = longest;
  }

  @Nullable String readLine() throws IOException {
    inThisLine = 0;
    return lines.readLine();
  }

  @Override
  protected void afterRead(int count) throws IOException {
    inThisLine += count;
    if (inThisLine > longest) {
      throw new TooLong();
    }
  }
}
