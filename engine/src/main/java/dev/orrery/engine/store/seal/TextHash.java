package dev.orrery.engine.store.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.spi.storage.JournalRow;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** SHA-256 over texts. Each goes in as a netstring, {@code LENGTH:UTF-8,}, so none can shift. */
public final class TextHash {
  private final MessageDigest sha = Digest.newHash();

  public TextHash add(String text) {
    sha.update(netstring(text));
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
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(row.payload().length() + 128);
    bytes.writeBytes(netstring(row.stream()));
    bytes.writeBytes(netstring(Long.toString(row.sequence())));
    bytes.writeBytes(netstring(row.type()));
    bytes.writeBytes(netstring(row.payload()));
    bytes.writeBytes(netstring(Boolean.toString(row.endsWrite())));
    return bytes.toByteArray();
  }

  static byte[] netstring(String text) {
    byte[] content = text.getBytes(UTF_8);
    byte[] length = (content.length + ":").getBytes(UTF_8);
    return ByteBuffer.allocate(length.length + content.length + 1)
        .put(length)
        .put(content)
        .put((byte) ',')
        .array();
  }
}
