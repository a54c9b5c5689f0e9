package dev.orrery.engine.store.vault;

import java.util.HexFormat;

/** Encrypts the files of one deployment, with its key. */
public final class FileCipher {
  private static final int ID_BYTES = 16;

  private final ValueCipher cipher;

  FileCipher(ValueCipher cipher) {
    this.cipher = cipher;
  }

  /** The same for the same content, and of no use to whoever lacks the key. */
  public String idOf(byte[] content) {
    return HexFormat.of().formatHex(cipher.fingerprint(content, "file id"), 0, ID_BYTES);
  }

  /** The result can be decrypted only under the same id. */
  public byte[] encrypt(byte[] content, String id) {
    return cipher.encryptBytes(content, "file " + id);
  }

  public byte[] decrypt(byte[] encrypted, String id) {
    return cipher
        .decryptBytes(encrypted, "file " + id)
        .orElseThrow(() -> Vault.damaged("a file of the working folder"));
  }
}
