package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;

/** A text, with the name that diagnostics give it. */
public final class SourceText {
  public static final int LARGEST_FILE = 16 << 20;

  /** The breaks that YAML counts lines by. */
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n|[\n\r\u0085\u2028\u2029]");

  private final String name;
  private final String text;
  private final int[] lineStarts;

  /** Only those that a span names, each once: all lines could take fifty times the text's room. */
  private final Map<Integer, String> lines = new ConcurrentHashMap<>();

  public SourceText(String name, String text) {
    this.name = name;
    this.text = text.startsWith("\ufeff") ? text.substring(1) : text;
    this.lineStarts = new int[(int) LINE_BREAK.matcher(this.text).results().count() + 1];
    Matcher breaks = LINE_BREAK.matcher(this.text);
    for (int line = 1; breaks.find(); line++) {
      lineStarts[line] = breaks.end();
    }
  }

  /** Reads a file, or says why it cannot be read. */
  public static Optional<SourceText> read(Path file, Consumer<Diagnostic> problems) {
    String reason;
    try {
      if (Files.isDirectory(file)) {
        reason = "it is a folder";
      } else {
        // Not Files.size: a pipe or a device has none, and may never end.
        try (InputStream in = Files.newInputStream(file)) {
          ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(LARGEST_FILE + 1));
          if (bytes.remaining() <= LARGEST_FILE) {
            return Optional.of(
                new SourceText(
                    file.toString(), StandardCharsets.UTF_8.newDecoder().decode(bytes).toString()));
          }
        }
        reason = "it is larger than " + (LARGEST_FILE >> 20) + " MiB";
      }
    } catch (NoSuchFileException e) {
      reason = "there is no such file";
    } catch (AccessDeniedException e) {
      reason = "permission is denied";
    } catch (CharacterCodingException e) {
      reason = "it is not UTF-8 text";
    } catch (IOException e) {
      reason = String.valueOf(e.getMessage());
    }
    problems.accept(Diagnostic.error("unreadable-file", "cannot read " + file + ": " + reason));
    return Optional.empty();
  }

  public String text() {
    return text;
  }

  /** The first line. */
  public Span start() {
    return span(0, 0, line(0).length());
  }

  Span at(Mark mark) {
    return span(mark.getLine(), mark.getColumn(), 1);
  }

  /** From one mark to the other, or to the end of the first one's line. */
  Span between(Mark from, Mark to) {
    int end = to.getLine() == from.getLine() ? to.getColumn() : line(from.getLine()).length();
    return span(from.getLine(), from.getColumn(), end - from.getColumn());
  }

  Span firstOf(int codePoint) {
    int index = text.indexOf(codePoint);
    if (index < 0) {
      return start();
    }
    int found = Arrays.binarySearch(lineStarts, index);
    int line = found >= 0 ? found : -found - 2;
    return span(line, text.codePointCount(lineStarts[line], index), 1);
  }

  private Span span(int line, int column, int length) {
    return new Span(name, line + 1, column + 1, length, line(line));
  }

  private String line(int index) {
    return index < lineStarts.length ? lines.computeIfAbsent(index, this::cutOut) : "";
  }

  private String cutOut(int line) {
    Matcher end = LINE_BREAK.matcher(text);
    return text.substring(
        lineStarts[line], end.find(lineStarts[line]) ? end.start() : text.length());
  }
}
