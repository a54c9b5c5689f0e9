package dev.orrery.dsl.api.net;

import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** The test certificates. A root certifies an issuer, and that the keys of each kind. */
final class TestPems {
  static final Path FOLDER = Path.of("src/test/resources/pem");

  private TestPems() {}

  /** These files, one after the other. */
  static PemFile joined(String names) throws GeneralSecurityException {
    StringBuilder text = new StringBuilder();
    for (String name : names.split(" ", -1)) {
      text.append("subject=").append(name).append('\n');
      text.append(PemFile.read(FOLDER.resolve(name)).text());
    }
    return new PemFile("all.pem", text.toString());
  }
}
