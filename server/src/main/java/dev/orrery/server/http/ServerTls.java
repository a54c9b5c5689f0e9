package dev.orrery.server.http;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.net.PemFile;
import dev.orrery.dsl.api.net.TlsIdentity;
import dev.orrery.dsl.api.net.TlsTrust;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;

/** TLS between the server and the command line, from PEM files. */
public final class ServerTls {
  private ServerTls() {}

  static SSLContext forServer(Path chainFile, Path keyFile) {
    try {
      return TlsIdentity.of(PemFile.read(chainFile), PemFile.read(keyFile)).context(TlsTrust.JVM);
    } catch (GeneralSecurityException e) {
      throw unusable("orrery.server.tls", e);
    }
  }

  /** For a client, which then trusts these certificates and no others. */
  public static TlsTrust trusting(Path file) {
    try {
      return TlsTrust.of(PemFile.read(file));
    } catch (GeneralSecurityException e) {
      throw unusable("ORRERY_CA_FILE", e);
    }
  }

  private static Refusal unusable(String setting, Exception cause) {
    return new Refusal(
        Refusal.Reason.INVALID, "cannot use %s: %s".formatted(setting, cause.getMessage()), cause);
  }
}
