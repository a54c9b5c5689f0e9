package dev.orrery.engine.store.vault;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.lang3.ArrayUtils;

/**
 * AES-256-GCM whose nonce is an HMAC of what it encrypts. So equal texts give equal results, which
 * the engine can compare with no key, and no nonce serves two texts.
 */
final class ValueCipher {
  static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final SecretKeySpec forContent;
  private final byte[] forNonces;

  ValueCipher(byte[] key) {
    forContent = new SecretKeySpec(hmac(key, bytes("content")), "AES");
    forNonces = hmac(key, bytes("nonce"));
  }

  /**
   * Encrypts.
   *
   * @param purpose must be given again to decrypt, so that a result cannot be moved to another
   *     place
   */
  String encrypt(byte[] content, String purpose) {
    return Base64.getEncoder().encodeToString(encryptBytes(content, purpose));
  }

  /** A hash that only the key's holder can make. */
  byte[] fingerprint(byte[] content, String purpose) {
    return hmac(hmac(forNonces, bytes(purpose)), content);
  }

  byte[] encryptBytes(byte[] content, String purpose) {
    byte[] nonce = Arrays.copyOf(fingerprint(content, purpose), NONCE_BYTES);
    try {
      byte[] encrypted = aes(Cipher.ENCRYPT_MODE, nonce, purpose).doFinal(content);
      return ArrayUtils.addAll(nonce, encrypted);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has AES-GCM", e);
    }
  }

  /** None if it was made with another key or for another purpose, or has been changed. */
  Optional<byte[]> decrypt(String encrypted, String purpose) {
    try {
      return decryptBytes(Base64.getDecoder().decode(encrypted), purpose);
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  Optional<byte[]> decryptBytes(byte[] all, String purpose) {
    try {
      return all.length < NONCE_BYTES + TAG_BITS / Byte.SIZE
          ? Optional.empty()
          : Optional.of(
              aes(Cipher.DECRYPT_MODE, Arrays.copyOf(all, NONCE_BYTES), purpose)
                  .doFinal(all, NONCE_BYTES, all.length - NONCE_BYTES));
    } catch (AEADBadTagException notOurs) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has AES-GCM", e);
    }
  }

  private Cipher aes(int mode, byte[] nonce, String purpose) throws GeneralSecurityException {
    Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
    aes.init(mode, forContent, new GCMParameterSpec(TAG_BITS, nonce));
    aes.updateAAD(bytes(purpose));
    return aes;
  }

  private static byte[] hmac(byte[] key, byte[] content) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac.doFinal(content);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has HMAC-SHA256", e);
    }
  }

  static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
