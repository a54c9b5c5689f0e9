package dev.orrery.plugins.ssh;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.plugins.input.LocalPaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** One of {@code orrery.ssh.hosts}. */
record HostRule(List<String> patterns, Optional<String> address, LoginOptions access) {
  private static final Set<String> NAMES =
      Set.of("match", "address", "user", "port", "key", "passphrase", "password", "jump");

  static HostRule of(Config rule) {
    for (String name : rule.root().keySet()) {
      if (!NAMES.contains(name)) {
        throw new ConfigException.BadValue(
            rule.origin(), "orrery.ssh.hosts", "a rule has no setting '" + name + "'");
      }
    }
    Function<String, Optional<String>> text =
        name -> Optional.of(name).filter(rule::hasPath).map(rule::getString);
    return new HostRule(
        List.of(rule.getString("match").strip().split("[\\s,]+")),
        text.apply("address"),
        new LoginOptions(
            text.apply("user"),
            text.apply("port").map(port -> LoginOptions.portOf(port, "a port in orrery.ssh.hosts")),
            text.apply("key").map(any -> LocalPaths.at(rule, "key").toString()),
            text.apply("passphrase"),
            text.apply("password"),
            text.apply("jump")));
  }

  boolean fits(String host) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, host))
        && patterns.stream()
            .noneMatch(pattern -> pattern.startsWith("!") && matches(pattern.substring(1), host));
  }

  private static boolean matches(String pattern, String host) {
    return FilenameUtils.wildcardMatch(host, pattern, IOCase.INSENSITIVE);
  }
}
