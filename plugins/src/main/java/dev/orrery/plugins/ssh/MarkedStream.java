package dev.orrery.plugins.ssh;

import dev.orrery.plugins.process.LineSplitter;
import dev.orrery.plugins.text.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Parts one of a session's streams into the shell's reports and its job's output. */
final class MarkedStream extends OutputStream {
  private static final int LONGEST_REPORT = 8192;

  private final byte[] mark;
  private final Consumer<String> reports;
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();
  private LineSplitter output = new LineSplitter(0, line -> {});
  private int matched;

  /** The mark's first byte must stand nowhere else in it. */
  MarkedStream(String mark, Consumer<String> reports) {
    this.mark = Utf8.encode(mark);
    this.reports = reports;
  }

  /** Passes on a last line that has no end, and sends further output elsewhere. */
  synchronized void divert(LineSplitter next) {
    output.finish();
    output = next;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    ByteArrayOutputStream plain = new ByteArrayOutputStream(length);
    List<String> found = new ArrayList<>();
    for (int i = offset; i < offset + length; i++) {
      byte b = bytes[i];
      if (matched < mark.length) {
        match(b, plain);
      } else if (b == '\n') {
        found.add(Utf8.decode(report.toByteArray()));
        report.reset();
        matched = 0;
      } else if (report.size() < LONGEST_REPORT) {
        report.write(b);
      }
    }
    output.add(plain.toByteArray(), plain.size());
    found.forEach(reports);
  }

  private void match(byte b, ByteArrayOutputStream plain) {
    if (b != mark[matched]) {
      plain.write(mark, 0, matched);
      matched = 0;
    }
    if (b == mark[matched]) {
      matched++;
    } else {
      plain.write(b);
    }
  }
}
