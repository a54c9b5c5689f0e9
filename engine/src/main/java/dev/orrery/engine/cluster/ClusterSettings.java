package dev.orrery.engine.cluster;

import static java.util.stream.Collectors.toMap;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.engine.runtime.SettingFiles;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings under {@code orrery.cluster}, which {@code orrery-defaults.conf} explains. */
public record ClusterSettings(Optional<String> role, Duration drainTime) {
  private static final Pattern ADDRESS = Pattern.compile("(\\[[0-9A-Fa-f:]+]|[\\w.-]+):(\\d{1,5})");

  /** None unless the engine is to be clustered. */
  public static Optional<ClusterSettings> of(Config settings) {
    Config cluster = settings.getConfig("orrery.cluster");
    return cluster.getBoolean("enabled")
        ? Optional.of(
            new ClusterSettings(
                Optional.of("role").filter(cluster::hasPath).map(cluster::getString),
                cluster.getDuration("drain-time")))
        : Optional.empty();
  }

  /** Pekko's settings, for a node whose actor system is the engine's own. */
  public Config forOwnSystem(Config settings) {
    Config cluster = settings.getConfig("orrery.cluster");
    if (!cluster.hasPath("address") || cluster.getStringList("join").isEmpty()) {
      throw Refusal.invalid("a node needs its own address, and those of the nodes to join");
    }
    MatchResult own = addressIn(cluster.getString("address"));
    Map<String, Object> pekko = new HashMap<>();
    pekko.put("remote.artery.canonical.hostname", own.group(1));
    pekko.put("remote.artery.canonical.port", own.group(2));
    pekko.put(
        "cluster.seed-nodes",
        cluster.getStringList("join").stream()
            .map(each -> "pekko://orrery@" + addressIn(each).group())
            .toList());
    pekko.put("cluster.roles", role.stream().toList());
    pekko.put("cluster.sharding.handoff-timeout", drainTime.plusSeconds(20));
    pekko.put(
        "coordinated-shutdown.phases.cluster-sharding-shutdown-region.timeout",
        drainTime.plusSeconds(15));
    if (Stream.of("certificate", "key", "authority")
        .anyMatch(name -> cluster.hasPath("tls." + name))) {
      pekko.put("remote.artery.transport", "tls-tcp");
      pekko.put("remote.artery.ssl.ssl-engine-provider", ClusterTls.class.getName());
      Map<String, String> files =
          Stream.of("certificate", "key", "authority")
              .collect(
                  toMap(
                      name -> name,
                      name -> SettingFiles.at("orrery.cluster.tls." + name, settings).toString()));
      pekko.put(ClusterTls.FILES, files);
      // Pekko would only log what is wrong with them.
      ClusterTls.contextOf(ConfigFactory.parseMap(files));
    } else if (!isLoopback(own.group(1)) && !cluster.getBoolean("allow-plain-tcp")) {
      throw Refusal.invalid(
          "anyone who reaches %s could command the node: set orrery.cluster.tls, or else orrery.cluster.allow-plain-tcp"
              .formatted(own.group()));
    }
    return ConfigFactory.parseMap(pekko)
        .atKey("pekko")
        .withFallback(cluster.getConfig("actor-system"));
  }

  private static MatchResult addressIn(String text) {
    Matcher address = ADDRESS.matcher(text.strip());
    if (!address.matches() || Integer.parseInt(address.group(2)) > 0xFFFF) {
      throw Refusal.invalid("'%s' is no node's address: one reads HOST:PORT".formatted(text));
    }
    return address.toMatchResult();
  }

  private static boolean isLoopback(String host) {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw Refusal.invalid("the host '%s' is unknown".formatted(host));
    }
  }
}
