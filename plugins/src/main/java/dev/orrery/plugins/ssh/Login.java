package dev.orrery.plugins.ssh;

import java.util.Optional;

/**
 * All that it takes to log in somewhere. Equal logins share a connection.
 *
 * @param key a private key's text
 */
public record Login(
    String host,
    int port,
    String user,
    Optional<String> key,
    Optional<String> passphrase,
    Optional<String> password,
    Optional<Login> jump) {
  /** The host, as {@code known_hosts} writes it. */
  public String place() {
    return port == 22 ? host : "[%s]:%d".formatted(host, port);
  }

  /** With no credential. */
  @Override
  public String toString() {
    return "%s@%s:%d".formatted(user, host, port);
  }
}
