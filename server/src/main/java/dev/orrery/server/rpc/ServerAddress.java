package dev.orrery.server.rpc;

import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.TlsTrust;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * A server's address, and the credentials for it.
 *
 * @param trust in place of the network's
 */
public record ServerAddress(
    URI address,
    Map<String, String> credentials,
    Optional<TlsTrust> trust,
    NetworkSettings network) {
  public static final String TOKEN_HEADER = "Authentication-Token";

  /** Names the user, to a process that trusts whoever has its token. */
  static final String USER_HEADER = "Orrery-User";

  /** For a server that is reached with no proxy. */
  public ServerAddress(URI address, Map<String, String> credentials, Optional<TlsTrust> trust) {
    this(address, credentials, trust, NetworkSettings.DIRECT);
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
