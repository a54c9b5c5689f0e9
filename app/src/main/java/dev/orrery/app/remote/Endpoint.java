package dev.orrery.app.remote;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * A server, and how to get in.
 *
 * @param trust for a certificate that the JDK does not know
 */
public record Endpoint(URI address, Map<String, String> credentials, Optional<SSLContext> trust) {
  public static final String TOKEN_HEADER = "Authentication-Token";

  /** Names the asker, to a process that trusts whoever has its token. */
  static final String USER_HEADER = "Orrery-User";

  @Override
  public String toString() {
    return address.toString();
  }
}
