package dev.orrery.server.http;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.IncomingRequest;
import dev.orrery.spi.rest.RestCaller;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.http.javadsl.model.AttributeKeys;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.RemoteAddress;
import org.apache.pekko.http.javadsl.model.headers.Cookie;
import org.apache.pekko.http.javadsl.model.headers.HttpCookiePair;
import org.apache.pekko.http.javadsl.model.ws.WebSocketUpgrade;
import org.apache.pekko.http.scaladsl.model.IllegalUriException;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.Materializer;

/** A request as it came over HTTP. */
public final class HttpIncomingRequest implements IncomingRequest {
  /** A page of another origin cannot send this header, since this server grants no preflight. */
  public static final String PROOF = "X-Orrery-Console";

  private final HttpRequest request;
  private final MountedPath path;
  private final ServerSettings settings;
  private final HttpRequestBody body;

  HttpIncomingRequest(
      HttpRequest request, MountedPath path, Materializer streams, ServerSettings settings) {
    this.path = path;
    this.request = request;
    this.settings = settings;
    this.body = new HttpRequestBody(request, streams, settings.largestBody());
  }

  /** For the routes that only the server has. */
  public static HttpIncomingRequest of(ApiRequest request) {
    return (HttpIncomingRequest) request.incoming();
  }

  HttpRequest request() {
    return request;
  }

  /** The path under which the server was asked, percent-encoded, with no slash at its end. */
  public String prefix() {
    return path.prefix();
  }

  public boolean hasProof() {
    return header(PROOF).isPresent();
  }

  @Override
  public Optional<RestCaller> caller() {
    return Optional.empty();
  }

  @Override
  public String method() {
    return request.method().value();
  }

  @Override
  public List<String> segments() {
    List<String> segments = new ArrayList<>();
    request.getUri().path(path.rest()).pathSegments().forEach(segments::add);
    return segments;
  }

  @Override
  public Map<String, List<String>> query() {
    try {
      return request.getUri().query().toList().stream()
          .collect(groupingBy(Pair::first, LinkedHashMap::new, mapping(Pair::second, toList())));
    } catch (IllegalUriException e) {
      throw ApiError.bad("the query is malformed");
    }
  }

  @Override
  public Optional<String> header(String name) {
    return request.getHeader(name).map(HttpHeader::value);
  }

  public Optional<String> cookie(String name) {
    return request.getHeader(Cookie.class).stream()
        .flatMap(header -> StreamSupport.stream(header.getCookies().spliterator(), false))
        .filter(cookie -> cookie.name().equals(name))
        .map(HttpCookiePair::value)
        .findFirst();
  }

  /** Present if the client asks for a WebSocket. */
  Optional<WebSocketUpgrade> upgrade() {
    return request.getAttribute(AttributeKeys.webSocketUpgrade);
  }

  /** Any page may open a WebSocket to any server, and read from it. */
  public boolean isSocketOfAnotherOrigin() {
    return upgrade().isPresent() && !originIsHost();
  }

  /**
   * Whether a browser says that a page of this server sent it. Over plain HTTP it names only the
   * origin.
   */
  boolean isFromOwnOrigin() {
    return header("Sec-Fetch-Site")
        .filter(any -> upgrade().isEmpty())
        .map("same-origin"::equals)
        .orElseGet(this::originIsHost);
  }

  private boolean originIsHost() {
    Optional<String> host =
        forwarded("X-Forwarded-Host").stream().findFirst().or(() -> header("Host"));
    return host.isPresent()
        && header("Origin").map(origin -> origin.replaceFirst("^https?://", "")).equals(host);
  }

  /** The client's. A client can write any address, so only those that trusted proxies add count. */
  public String address() {
    String address = peer();
    List<String> earlier = new ArrayList<>(forwarded("X-Forwarded-For"));
    while (!earlier.isEmpty() && settings.trustedProxies().contain(address)) {
      address = TrustedProxies.withoutPort(earlier.remove(earlier.size() - 1));
    }
    return address;
  }

  /** Whether the client speaks TLS. A trusted proxy is taken to, unless it says otherwise. */
  public boolean isSecure() {
    return settings.trustedProxies().contain(peer())
        ? forwarded("X-Forwarded-Proto").stream().limit(1).noneMatch("http"::equalsIgnoreCase)
        : request.getUri().scheme().equals("https");
  }

  private String peer() {
    return request
        .getAttribute(AttributeKeys.remoteAddress)
        .flatMap(RemoteAddress::getAddress)
        .map(InetAddress::getHostAddress)
        .orElse("");
  }

  /** The items of a header that only a trusted proxy may set. */
  private List<String> forwarded(String name) {
    return settings.trustedProxies().contain(peer())
        ? StreamSupport.stream(request.getHeaders().spliterator(), false)
            .filter(header -> header.name().equalsIgnoreCase(name))
            .flatMap(header -> Stream.of(header.value().split(",", -1)))
            .map(String::strip)
            .toList()
        : List.of();
  }

  @Override
  public String host() {
    return request.getUri().host().address();
  }

  @Override
  public HttpRequestBody body() {
    return body;
  }
}
