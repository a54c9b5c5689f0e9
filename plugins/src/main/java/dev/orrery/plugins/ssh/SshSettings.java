package dev.orrery.plugins.ssh;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.plugins.input.LocalPaths;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings under {@code orrery.ssh}, which {@code orrery-plugins.conf} explains. */
record SshSettings(
    List<HostRule> hosts,
    boolean strict,
    Optional<Path> knownHosts,
    Duration connectTimeout,
    Duration bootTime,
    Duration reconnectTime,
    int maxSessions,
    Duration keepAlive) {
  static SshSettings of(Config settings) {
    Config ssh = settings.getConfig("orrery.ssh");
    boolean strict = ssh.getBoolean("strict");
    if (ssh.getInt("max-sessions") < 1) {
      throw new ConfigException.BadValue("orrery.ssh.max-sessions", "it must be at least 1");
    }
    return new SshSettings(
        ssh.getConfigList("hosts").stream().map(HostRule::of).toList(),
        strict,
        ssh.hasPath("known-hosts")
            ? Optional.of(LocalPaths.at(ssh, "known-hosts"))
            : Optional.of(LocalPaths.of("~/.ssh/known_hosts")).filter(any -> strict),
        ssh.getDuration("connect-timeout"),
        ssh.getDuration("boot-time"),
        ssh.getDuration("reconnect-time"),
        ssh.getInt("max-sessions"),
        ssh.getDuration("keep-alive"));
  }
}
