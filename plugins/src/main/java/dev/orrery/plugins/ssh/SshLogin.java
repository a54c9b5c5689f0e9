package dev.orrery.plugins.ssh;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that it takes to log in somewhere. Equal logins share a connection.
 *
 * @param key a private key's text
 */
public record SshLogin(
    String host,
    int port,
    String user,
    Optional<String> key,
    Optional<String> passphrase,
    Optional<String> password,
    Optional<SshLogin> jump) {
  /** The host, as {@code known_hosts} writes it. */
  public String place() {
    return port == 22 ? host : "[%s]:%d".formatted(host, port);
  }

  /** This login, and then those of its jump hosts. */
  public List<SshLogin> hops() {
    return Stream.concat(Stream.of(this), jump.stream().flatMap(next -> next.hops().stream()))
        .toList();
  }

  /** With no credential. */
  @Override
  public String toString() {
    return "%s@%s:%d".formatted(user, host, port);
  }
}
