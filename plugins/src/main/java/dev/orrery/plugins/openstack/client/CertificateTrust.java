package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.net.PemFile;
import dev.orrery.dsl.api.net.TlsTrust;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.LocalPaths;
import java.nio.file.InvalidPathException;
import java.security.GeneralSecurityException;
import java.util.Optional;

/** Which servers' certificates an account accepts. */
record CertificateTrust(boolean insecure, Optional<PemFile> authorities) {
  static CertificateTrust of(Account account) {
    return new CertificateTrust(
        account
            .get(Account.Key.INSECURE)
            .filter(text -> text.matches("(?i)true|yes|1"))
            .isPresent(),
        account.get(Account.Key.CA_CERT).map(CertificateTrust::pemOf));
  }

  private static PemFile pemOf(String given) {
    try {
      return new PemFile(
          "ca_cert",
          given.contains("-----BEGIN ") ? given : PemFile.read(LocalPaths.of(given)).text());
    } catch (GeneralSecurityException | InvalidPathException e) {
      throw new BadInput("ca_cert: " + e.getMessage());
    }
  }

  /** Absent if the account leaves it to the environment. */
  Optional<TlsTrust> forTls() {
    try {
      if (insecure) {
        return Optional.of(TlsTrust.ANYONE);
      }
      return authorities.isPresent()
          ? Optional.of(TlsTrust.of(authorities.get()))
          : Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    }
  }
}
