package dev.orrery.plugins.ssh;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Completes a blueprint's login from the host rules, and then from the bootstrap context. */
record LoginResolver(
    List<HostRule> rules, Supplier<LoginOptions> bootstrap, InheritedEnvironment inherited) {
  private static final int MOST_JUMPS = 8;
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(.+)@)?(?:\\[(.+)](?::(\\d+))?|([^:]+)(?::(\\d+))?|([^@]+))");

  /** The address is {@code [user@]host[:port]}. */
  SshLogin to(String address, LoginOptions stated) {
    return to(address, stated, bootstrap, 0);
  }

  private SshLogin to(
      String address, LoginOptions stated, Supplier<LoginOptions> fallback, int jumps) {
    Matcher parts = ADDRESS.matcher(address.strip());
    if (!parts.matches() || jumps > MOST_JUMPS) {
      throw new BadInput(
          jumps > MOST_JUMPS
              ? "the jump hosts before '%s' lead in a circle".formatted(address)
              : "'%s' is no host's address".formatted(address));
    }
    String host = first(parts, 2, 4, 6).orElseThrow();
    List<HostRule> fitting = rules.stream().filter(rule -> rule.fits(host)).toList();
    Optional<Integer> port =
        first(parts, 3, 5).map(text -> LoginOptions.portOf(text, "the port of " + host));
    LoginOptions known =
        fitting.stream()
            .map(HostRule::access)
            .reduce(
                only(first(parts, 1), port, Optional.empty(), Optional.empty()).or(stated),
                LoginOptions::or);
    boolean canLogIn = known.key().isPresent() || known.password().isPresent();
    LoginOptions others = fallback.get();
    LoginOptions all =
        known.or(
            canLogIn
                ? only(others.user(), others.port(), Optional.empty(), Optional.empty())
                : others);
    if (all.user().isEmpty() || (all.key().isEmpty() && all.password().isEmpty())) {
      throw new BadInput(
          "there is no %s for the host %s: give one in the blueprint, or in orrery.ssh.hosts"
              .formatted(all.user().isEmpty() ? "user" : "key or password", host));
    }
    // A jump host may take the same user and key, but is never told the password.
    LoginOptions shared = only(all.user(), Optional.empty(), all.key(), all.passphrase());

    return new SshLogin(
        fitting.stream().flatMap(rule -> rule.address().stream()).findFirst().orElse(host),
        all.port().orElse(22),
        all.user().get(),
        all.key().map(key -> PrivateKeys.textOf(key, inherited)),
        all.passphrase(),
        all.password(),
        all.jump()
            .filter(jump -> !jump.equals("none") && !(jumps > 0 && jump.equals(address)))
            .map(jump -> to(jump, LoginOptions.NONE, () -> shared, jumps + 1)));
  }

  private static LoginOptions only(
      Optional<String> user,
      Optional<Integer> port,
      Optional<String> key,
      Optional<String> passphrase) {
    return new LoginOptions(user, port, key, passphrase, Optional.empty(), Optional.empty());
  }

  private static Optional<String> first(Matcher parts, int... groups) {
    return IntStream.of(groups).mapToObj(parts::group).filter(Objects::nonNull).findFirst();
  }
}
