package dev.orrery.plugins.ssh;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import java.util.Optional;

/**
 * What one source says about logging in: a blueprint, a rule of the settings, or the bootstrap
 * context.
 *
 * @param key a private key's text, or the path of its file
 * @param jump written as {@code [user@]host[:port]}
 */
public record LoginOptions(
    Optional<String> user,
    Optional<Integer> port,
    Optional<String> key,
    Optional<String> passphrase,
    Optional<String> password,
    Optional<String> jump) {
  static final LoginOptions NONE =
      new LoginOptions(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());

  /** Reads the settings of these names, less the jump host's. */
  public static LoginOptions in(InputMap settings, String key, String port) {
    return new LoginOptions(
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

  public LoginOptions through(Optional<String> host) {
    return new LoginOptions(user, port, key, passphrase, password, host);
  }

  /** This, and from the other what this leaves open. */
  public LoginOptions or(LoginOptions other) {
    return new LoginOptions(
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
