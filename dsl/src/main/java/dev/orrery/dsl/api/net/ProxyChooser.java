package dev.orrery.dsl.api.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.net.InetAddressUtils;

/** Chooses a URL's proxy from the variables that curl and Python's requests read. */
record ProxyChooser(Map<String, String> variables) {
  private static final Pattern WITH_PORT = Pattern.compile("([^:]+|\\[.*]):(\\d{1,5})");

  private static final String LOOPBACK = "localhost 127.0.0.0/8 ::1";

  /** A proxy on another machine is not asked for loopback, which would be its own. */
  Optional<URI> forUrl(URI url) throws IOException {
    if (lists(variable("no_proxy"), url)) {
      return Optional.empty();
    }
    String own = WebUrls.isSecure(url) ? "https_proxy" : "http_proxy";
    String name = variable(own).isEmpty() ? "all_proxy" : own;
    if (variable(name).isEmpty()) {
      return ofTheJvm(url);
    } else if (isSocks(variable(name)) && lists(LOOPBACK, url)) {
      return Optional.empty();
    }
    return Optional.of(named(name))
        .filter(proxy -> !lists(LOOPBACK, url) || lists(LOOPBACK, proxy));
  }

  /** Lower case wins, even if it is empty. */
  private String variable(String name) {
    return variables
        .getOrDefault(name, variables.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }

  private static boolean isSocks(String proxy) {
    return proxy.matches("(?i)socks\\w*://.*");
  }

  private URI named(String name) throws IOException {
    String written = variable(name);
    if (isSocks(written)) {
      throw new IOException(
          name
              + " names a SOCKS proxy, which is not supported; name an HTTP proxy, or set no_proxy");
    }
    try {
      return WebUrls.parseWeb(written.contains("://") ? written : "http://" + written);
    } catch (URISyntaxException e) {
      throw new IOException(
          name + " does not read like http://USER:PASSWORD@HOST:PORT; percent-encode its password");
    }
  }

  private static Optional<URI> ofTheJvm(URI url) {
    return Stream.ofNullable(ProxySelector.getDefault())
        .flatMap(selector -> selector.select(url).stream())
        .findFirst()
        .filter(proxy -> proxy.type() == Proxy.Type.HTTP)
        .map(proxy -> (InetSocketAddress) proxy.address())
        .map(at -> URI.create("http://" + bracketed(at.getHostString()) + ":" + at.getPort()));
  }

  private static String bracketed(String host) {
    return InetAddressUtils.isIPv6(host) ? "[" + host + "]" : host;
  }

  private static boolean lists(String entries, URI url) {
    return Stream.of(entries.toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
        .anyMatch(entry -> entry.equals("*") || covers(entry, url));
  }

  private static boolean covers(String entry, URI url) {
    Matcher port = WITH_PORT.matcher(entry);
    if (port.matches()) {
      return Integer.parseInt(port.group(2)) == WebUrls.portOf(url) && covers(port.group(1), url);
    }
    String host = bare(WebUrls.hostOf(url));
    String name = bare(entry);
    return addressOf(host)
        .map(address -> holds(name, address))
        .orElse(!name.isEmpty() && ("." + host).endsWith("." + name));
  }

  private static String bare(String name) {
    return name.replaceAll("^\\*?\\.|\\.$|[\\[\\]]", "");
  }

  private static boolean holds(String network, InetAddress address) {
    return IpNetwork.parse(network, ProxyChooser::addressOf)
        .filter(it -> it.contains(address))
        .isPresent();
  }

  /** No name is looked up. */
  private static Optional<InetAddress> addressOf(String host) {
    try {
      return InetAddressUtils.isIPv4(host) || InetAddressUtils.isIPv6(host)
          ? Optional.of(InetAddress.getByName(host))
          : Optional.empty();
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }
}
