package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;

/**
 * A name in an archive.
 *
 * @param written as it stands there, with a character for each byte
 */
record EntryName(String text, String written) {
  /** Most tools write UTF-8 without saying so, and other text is hardly ever valid as that. */
  static EntryName decode(byte[] name, Charset otherwise) {
    String written = new String(name, ISO_8859_1);
    try {
      return new EntryName(UTF_8.newDecoder().decode(ByteBuffer.wrap(name)).toString(), written);
    } catch (CharacterCodingException e) {
      return new EntryName(new String(name, otherwise), written);
    }
  }

  /** Whether the archive means one file by the two, as by {@code ./a} and {@code a}. */
  boolean isWrittenAs(EntryName other) {
    return steps().equals(other.steps());
  }

  private List<String> steps() {
    return Stream.of(written.split("/", -1)).filter(step -> !step.matches("\\.?")).toList();
  }
}
