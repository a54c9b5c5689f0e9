package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;

/** A certificate that is its own authority, from the JDK's keytool. */
final class Certificates {
  private static final String PASSWORD = "unimportant";

  private Certificates() {}

  /** Writes node.crt and node.key. */
  static KeyStore writeTo(Path folder) throws Exception {
    Path file = folder.resolve("node.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "node",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=orrery",
                "-storepass",
                PASSWORD,
                "-keystore",
                file.toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    write(folder.resolve("node.crt"), "CERTIFICATE", keys.getCertificate("node").getEncoded());
    write(
        folder.resolve("node.key"),
        "PRIVATE KEY",
        keys.getKey("node", PASSWORD.toCharArray()).getEncoded());
    return keys;
  }

  private static void write(Path file, String kind, byte[] content) throws IOException {
    Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content)));
  }
}
