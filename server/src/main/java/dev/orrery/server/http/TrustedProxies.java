package dev.orrery.server.http;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.net.IpNetwork;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.pekko.http.javadsl.model.Host;
import org.apache.pekko.http.scaladsl.model.IllegalUriException;

/** The reverse proxies whose word about a client is taken. */
public record TrustedProxies(List<IpNetwork> networks) {
  private static final Pattern WITH_PORT = Pattern.compile("([0-9.]+):\\d+|\\[(.+)](?::\\d+)?");

  static TrustedProxies of(List<String> written) {
    return new TrustedProxies(written.stream().map(TrustedProxies::networkIn).toList());
  }

  private static IpNetwork networkIn(String text) {
    return IpNetwork.parse(text, TrustedProxies::literal)
        .orElseThrow(
            () ->
                Refusal.invalid(
                    "orrery.server.trusted-proxies: '%s' is neither an address nor a network such as 10.0.0.0/8"
                        .formatted(text)));
  }

  boolean contain(String address) {
    return !networks.isEmpty()
        && literal(address)
            .filter(found -> networks.stream().anyMatch(each -> each.contains(found)))
            .isPresent();
  }

  /** Some proxies write the client's port too, which is new for each try. */
  static String withoutPort(String address) {
    return WITH_PORT.matcher(address).replaceFirst("$1$2");
  }

  /** A name is never looked up. */
  private static Optional<InetAddress> literal(String text) {
    try {
      Host host = Host.create(text.contains(":") ? "[" + text.replaceFirst("%.*", "") + "]" : text);
      return host.isIPv4() || host.isIPv6()
          ? Optional.of(host.getInetAddresses().iterator().next())
          : Optional.empty();
    } catch (IllegalUriException e) {
      return Optional.empty();
    }
  }
}
