package dev.orrery.engine.store.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.spi.storage.JournalRow;
import java.security.MessageDigest;

/** SHA-256 over texts. Each goes in as a netstring, {@code LENGTH:UTF-8,}, so none can shift. */
public final class TextHash {
  private final MessageDigest sha = Digest.newHash();

  public TextHash add(String text) {
    sha.update(netstrings(text));
    return this;
  }

  public TextHash add(JournalRow row) {
    return add(bytesOf(row));
  }

  TextHash add(byte[] netstrings) {
    sha.update(netstrings);
    return this;
  }

  /** The digest of all that was added, after which the hash is empty again. */
  public Digest finish() {
    return Digest.of(sha);
  }

  /** All of a row but its position, whose value differs between stores. */
  static byte[] bytesOf(JournalRow row) {
    return netstrings(
        row.stream(),
        Long.toString(row.sequence()),
        row.type(),
        row.payload(),
        Boolean.toString(row.endsWrite()));
  }

  static byte[] netstrings(String... texts) {
    byte[][] contents = new byte[texts.length][];
    int size = 0;
    for (int i = 0; i < texts.length; i++) {
      contents[i] = texts[i].getBytes(UTF_8);
      size += digitsOf(contents[i].length) + contents[i].length + 2;
    }
    byte[] all = new byte[size];
    int at = 0;
    for (byte[] content : contents) {
      int colon = at + digitsOf(content.length);
      for (int digit = colon - 1, rest = content.length; digit >= at; digit--, rest /= 10) {
        all[digit] = (byte) ('0' + rest % 10);
      }
      all[colon] = ':';
      System.arraycopy(content, 0, all, colon + 1, content.length);
      at = colon + 1 + content.length;
      all[at++] = ',';
    }
    return all;
  }

  private static int digitsOf(int number) {
    return number < 10 ? 1 : 1 + digitsOf(number / 10);
  }
}
