package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.dsl.api.bundle.FileContent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A SHA-256 hash, which names stored content. */
public record Digest(@JsonValue String hex) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Digest {}

  public static Digest of(byte[] content) {
    MessageDigest hash = newHash();
    hash.update(content);
    return of(hash);
  }

  /** Reads the stream to its end, and leaves it open. */
  public static Digest of(InputStream content) throws IOException {
    MessageDigest hash = newHash();
    new DigestInputStream(content, hash).transferTo(OutputStream.nullOutputStream());
    return of(hash);
  }

  public static Digest of(FileContent file) throws IOException {
    try (InputStream content = file.open()) {
      return of(content);
    }
  }

  /** Finishes a {@link #newHash} that has been given the content. */
  public static Digest of(MessageDigest hash) {
    return new Digest(HexFormat.of().formatHex(hash.digest()));
  }

  public static MessageDigest newHash() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  @Override
  public String toString() {
    return hex;
  }
}
