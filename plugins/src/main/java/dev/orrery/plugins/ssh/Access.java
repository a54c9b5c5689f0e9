package dev.orrery.plugins.ssh;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import java.util.Optional;

/**
 * What one source says about logging in: a blueprint, a rule of the settings, or the bootstrap
 * context.
 *
 * @param key a private key's text, or the path of its file
 * @param jump written as {@code [user@]host[:port]}
 */
public record Access(
    Optional<String> user,
    Optional<Integer> port,
    Optional<String> key,
    Optional<String> passphrase,
    Optional<String> password,
    Optional<String> jump) {
  static final Access NONE =
      new Access(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());

  /** Reads the settings of these names, less the jump host's. */
  public static Access in(Settings settings, String key, String port) {
    return new Access(
        settings.text("user"),
        settings.text(port).map(text -> portOf(text, settings.place() + port)),
        settings.text(key),
        settings.text("passphrase"),
        settings.text("password"),
        Optional.empty());
  }

  static int portOf(String text, String place) {
    if (!text.strip().matches("\\d{1,5}") || Integer.parseInt(text.strip()) > 0xFFFF) {
      throw new BadInput("%s must be a port number, not '%s'".formatted(place, text));
    }
    return Integer.parseInt(text.strip());
  }

  public Access through(Optional<String> host) {
    return new Access(user, port, key, passphrase, password, host);
  }

  /** This, and from the other what this leaves open. */
  public Access or(Access other) {
    return new Access(
        user.or(other::user),
        port.filter(number -> number != 22).or(other::port),
        key.or(other::key),
        passphrase.or(other::passphrase),
        password.or(other::password),
        jump.or(other::jump));
  }

  @Override
  public String toString() {
    return "access as " + user.orElse("nobody");
  }
}
