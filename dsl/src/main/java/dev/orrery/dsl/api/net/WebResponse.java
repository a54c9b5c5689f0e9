package dev.orrery.dsl.api.net;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An answer, whose body comes as it is read. Closing either of the two ends the exchange.
 *
 * @param headers the first of each name, by that name in lower case
 */
public record WebResponse(URI url, int status, Map<String, String> headers, InputStream body)
    implements Closeable {
  /** How many redirects one request may follow. */
  public static final int MOST_REDIRECTS = 10;

  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
  }

  public boolean isRedirect() {
    return REDIRECTS.contains(status) && header("Location").isPresent();
  }

  /**
   * Where a redirect leads.
   *
   * @throws IOException if that is no place to go
   */
  public URI location() throws IOException {
    try {
      URI to = WebUrls.redirected(url, header("Location").orElseThrow());
      if (WebUrls.isSecure(url) && !WebUrls.isSecure(to)) {
        throw new IOException("it redirects from https to " + WebUrls.shown(to.toString()));
      }
      return to;
    } catch (URISyntaxException e) {
      throw new IOException("it redirects to something that is no http(s) URL");
    }
  }

  @Override
  public void close() throws IOException {
    body.close();
  }

  /** The headers and the URL may hold credentials. */
  @Override
  public String toString() {
    return status + " from " + WebUrls.shown(url.toString());
  }
}
