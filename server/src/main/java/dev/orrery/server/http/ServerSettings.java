package dev.orrery.server.http;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.Strings;

/** The settings under {@code orrery.server}, which {@code orrery-server.conf} explains. */
public record ServerSettings(
    String host,
    int port,
    String path,
    Optional<SSLContext> tls,
    TrustedProxies trustedProxies,
    int threads,
    int backlog,
    int streams,
    long largestBody,
    long largestUpload) {

  /** What a server takes for settings that are not given. */
  public static Config defaults() {
    return ConfigFactory.parseResources("orrery-server.conf");
  }

  public static ServerSettings of(Config given) {
    Config server = given.withFallback(defaults()).getConfig("orrery.server");
    Optional<SSLContext> tls =
        server.hasPath("tls.certificate") || server.hasPath("tls.key")
            ? Optional.of(
                ServerTls.forServer(fileAt("tls.certificate", server), fileAt("tls.key", server)))
            : Optional.empty();
    String host = server.getString("host");
    if (tls.isEmpty() && !isLoopback(host) && !server.getBoolean("allow-plain-http")) {
      throw Refusal.invalid(
          "on %s, passwords would cross the network in clear: set orrery.server.tls, or else orrery.server.allow-plain-http"
              .formatted(host));
    }
    return new ServerSettings(
        host,
        within(0, 65_535, "port", server),
        pathIn(server.getString("path")),
        tls,
        TrustedProxies.of(server.getStringList("trusted-proxies")),
        within(1, 10_000, "threads", server),
        within(1, 1_000_000, "backlog", server),
        within(1, 1_000_000, "streams", server),
        server.getBytes("largest-body"),
        server.getBytes("largest-upload"));
  }

  /** With a slash at its start and none at its end, however it was written. */
  private static String pathIn(String written) {
    String path = Strings.CS.removeEnd(Strings.CS.prependIfMissing(written, "/"), "/");
    if (!path.matches("(/(?!\\.\\.?(/|$))[\\w.~-]+)*")) {
      throw Refusal.invalid(
          "the server's path '%s' must read like /platform/orrery, with only letters, digits and . _ ~ - between its slashes"
              .formatted(written));
    }
    return path;
  }

  /** A relative path counts from the file that holds the setting. */
  private static Path fileAt(String path, Config server) {
    Path file = Path.of(server.getString(path));
    return Optional.ofNullable(server.getValue(path).origin().filename())
        .map(holder -> Path.of(holder).resolveSibling(file))
        .orElse(file);
  }

  private static int within(int least, int most, String path, Config server) {
    int value = server.getInt(path);
    if (value < least || value > most) {
      throw Refusal.invalid("orrery.server.%s must be from %d to %d".formatted(path, least, most));
    }
    return value;
  }

  private static boolean isLoopback(String host) {
    try {
      return Stream.of(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    } catch (UnknownHostException e) {
      throw new Refusal(Refusal.Reason.INVALID, "the host '%s' is unknown".formatted(host), e);
    }
  }
}
