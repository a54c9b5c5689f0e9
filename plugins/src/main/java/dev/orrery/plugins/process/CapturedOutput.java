package dev.orrery.plugins.process;

import java.io.IOException;
import java.util.function.Consumer;

/** Keeps what a job prints, for one that has no {@code ctx}. */
public final class CapturedOutput implements JobListener {
  private static final int MOST_CHARACTERS = 16 << 20;

  private final StringBuilder out = new StringBuilder();
  private final StringBuilder err = new StringBuilder();
  private final Consumer<String> echo;

  public CapturedOutput() {
    this(line -> {});
  }

  /** Each line is also handed on as it comes. */
  public CapturedOutput(Consumer<String> echo) {
    this.echo = echo;
  }

  @Override
  public int longestLine() {
    return MOST_CHARACTERS;
  }

  @Override
  public void stdout(String line) {
    keep(out, line);
  }

  @Override
  public void stderr(String line) {
    keep(err, line);
  }

  private synchronized void keep(StringBuilder all, String line) {
    if (all.length() <= MOST_CHARACTERS) {
      all.append(line).append('\n');
    }
    echo.accept(line);
  }

  public synchronized String out() throws IOException {
    return whole(out);
  }

  public synchronized String err() throws IOException {
    return whole(err);
  }

  private static String whole(StringBuilder text) throws IOException {
    if (text.length() > MOST_CHARACTERS) {
      throw new IOException("the command printed more than the 16 MiB that can be kept");
    }
    return text.toString();
  }
}
