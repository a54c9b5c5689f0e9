package dev.orrery.dsl.api.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads URLs as people and servers write them, and keeps their credentials out of sight. */
public final class WebUrls {
  private static final Pattern WEB = Pattern.compile("(?i)https?://");
  private static final Pattern LOGIN = Pattern.compile("(?<=://)[^/]*@");
  private static final Pattern PARTS =
      Pattern.compile(
          "(?is)(?:(?<start>(?:https?:)?//)(?:(?<login>[^/?#]*)@)?(?<server>[^/?#]*))?"
              + "(?<path>[^?#]*)(?<query>[^#]*)(?:#(?<fragment>.*))?");

  /** {@link URI} knows no host whose name has an underscore. */
  private static final Pattern SERVER =
      Pattern.compile("(?:.*@)?([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5})?)?");

  private static final Pattern UNFIT_IN_A_PATH =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");
  private static final Pattern UNFIT_IN_A_QUERY =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%\\[\\]-]|%(?!\\p{XDigit}{2})");
  private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}");

  private WebUrls() {}

  public static boolean isWeb(String location) {
    return WEB.matcher(location).lookingAt();
  }

  /** A URL or a relative reference, with escapes for what may not stand in one. */
  public static URI parse(String written) throws URISyntaxException {
    Matcher parts = PARTS.matcher(written.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    StringBuilder url = new StringBuilder();
    if (parts.group("start") != null) {
      url.append(parts.group("start"));
      if (parts.group("login") != null) {
        url.append(escape(parts.group("login"), UNFIT_IN_A_PATH, UTF_8).replace("@", "%40"));
        url.append('@');
      }
      url.append(inAscii(parts.group("server")));
    }
    url.append(escape(parts.group("path"), UNFIT_IN_A_PATH, UTF_8));
    url.append(escape(parts.group("query"), UNFIT_IN_A_QUERY, UTF_8));
    if (parts.group("fragment") != null) {
      url.append('#').append(escape(parts.group("fragment"), UNFIT_IN_A_QUERY, UTF_8));
    }
    return new URI(url.toString());
  }

  /** The same, if it is an http(s) URL with a host. */
  public static URI parseWeb(String written) throws URISyntaxException {
    URI url = parse(written);
    if (!isWeb(url.toString()) || hostOf(url).isEmpty() || portOf(url) > 0xFFFF) {
      throw malformed();
    }
    return url;
  }

  /** Where a Location header leads. Its characters are the bytes that the server sent. */
  static URI redirected(URI from, String location) throws URISyntaxException {
    URI to = parse(escape(location, BEYOND_ASCII, ISO_8859_1));
    String path = from.getRawPath().isEmpty() ? "/" : from.getRawPath();
    String base = from.getScheme() + "://" + from.getRawAuthority() + path;
    // For a query alone, URI would drop the last part of the path.
    return parseWeb(location.startsWith("?") ? base + to : new URI(base).resolve(to).toString());
  }

  private static String inAscii(String server) throws URISyntaxException {
    String name = server.replaceFirst(":\\d*$", "");
    try {
      return BEYOND_ASCII.matcher(name).find()
          ? IDN.toASCII(name) + server.substring(name.length())
          : server;
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static URISyntaxException malformed() {
    return new URISyntaxException("the URL", "its host or port is malformed");
  }

  private static String escape(String text, Pattern unfit, Charset charset) {
    HexFormat percents = HexFormat.of().withPrefix("%").withUpperCase();
    return unfit
        .matcher(text)
        .replaceAll(each -> percents.formatHex(each.group().getBytes(charset)));
  }

  /** In lower case; empty if there is none. */
  public static String hostOf(URI url) {
    return server(url).map(each -> each.group(1).toLowerCase(Locale.ROOT)).orElse("");
  }

  /** The scheme's own, if none is written. */
  public static int portOf(URI url) {
    return server(url)
        .map(each -> each.group(2))
        .map(Integer::parseInt)
        .orElse(isSecure(url) ? 443 : 80);
  }

  private static Optional<Matcher> server(URI url) {
    return Optional.of(SERVER.matcher(Objects.toString(url.getRawAuthority(), "")))
        .filter(Matcher::matches);
  }

  public static boolean isSecure(URI url) {
    return "https".equalsIgnoreCase(url.getScheme());
  }

  /** The scheme, the host and the port, in one spelling. */
  public static String originOf(URI url) {
    return "%s://%s:%s"
        .formatted(
            String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT), hostOf(url), portOf(url));
  }

  /** {@code USER:PASSWORD}, whose escapes stand for bytes in this charset. */
  public static Optional<String> loginOf(URI url, Charset charset) {
    String authority = Objects.toString(url.getRawAuthority(), "");
    return Optional.of(authority.substring(0, Math.max(0, authority.lastIndexOf('@'))))
        .filter(login -> !login.isEmpty())
        .map(login -> login.contains(":") ? login : login + ":")
        .map(login -> URLDecoder.decode(login.replace("+", "%2B"), charset));
  }

  /** Without its login. An {@code @} in its path or its query stays. */
  static URI asSent(URI url) {
    return URI.create(url.toString().replaceFirst("^(\\w+://)[^/?#]*@", "$1"));
  }

  /** The URL as it may be stored. */
  public static String withoutLogin(String url) {
    return LOGIN.matcher(url).replaceFirst("");
  }

  /** The URL as it may be shown, since a query can hold a signature. */
  public static String shown(String url) {
    return isWeb(url) ? withoutLogin(url).replaceFirst("(?s)[?#].*", "") : url;
  }
}
