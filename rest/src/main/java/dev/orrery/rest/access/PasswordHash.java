package dev.orrery.rest.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A password as it is stored: PBKDF2 with HMAC-SHA256. */
record PasswordHash(int iterations, String salt, String hash) {
  /** Fits no password, and takes as long to find that out. */
  static PasswordHash none(int iterations) {
    return new PasswordHash(iterations, "none", "");
  }

  static PasswordHash of(String password, int iterations) {
    String salt = RandomTokens.hex(16);
    return new PasswordHash(iterations, salt, derive(password, salt, iterations));
  }

  boolean fits(String password) {
    return RandomTokens.same(hash, derive(password, salt, iterations));
  }

  private static String derive(String password, String salt, int iterations) {
    try {
      var spec = new PBEKeySpec(password.toCharArray(), salt.getBytes(UTF_8), iterations, 256);
      return HexFormat.of()
          .formatHex(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(spec)
                  .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has PBKDF2", e);
    }
  }
}
