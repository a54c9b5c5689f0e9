package dev.orrery.plugins.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Cuts bytes into lines of bounded length. */
public final class LineSplitter {
  private final int longest;

  private final Consumer<String> reader;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long dropped;

  public LineSplitter(int longest, Consumer<String> reader) {
    this.longest = longest;
    this.reader = reader;
  }

  public void add(byte[] bytes, int length) {
    int start = 0;
    for (int i = 0; i < length; i++) {
      if (bytes[i] == '\n') {
        keep(bytes, start, i - start);
        emit();
        start = i + 1;
      }
    }
    keep(bytes, start, length - start);
  }

  public void finish() {
    if (line.size() > 0) {
      emit();
    }
  }

  private void keep(byte[] bytes, int start, int length) {
    int kept = Math.min(length, longest - line.size());
    line.write(bytes, start, kept);
    dropped += length - kept;
  }

  private void emit() {
    String text = line.toString(UTF_8);
    if (dropped > 0) {
      text += " [" + dropped + " more bytes]";
    }
    line.reset();
    dropped = 0;
    reader.accept(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
  }
}
