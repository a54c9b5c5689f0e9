package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.orrery.dsl.api.net.PemFile;
import dev.orrery.dsl.api.net.TlsIdentity;
import dev.orrery.dsl.api.net.TlsTrust;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A web server on loopback, which notes what it is asked. */
final class WebServer implements AutoCloseable {
  static final Path AUTHORITY =
      Path.of("../dsl/src/test/resources/pem/issuer.crt").toAbsolutePath();

  /** Each request's path, and after it any Authorization header. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final Map<String, HttpHandler> pages = new ConcurrentHashMap<>();
  private final HttpServer server;

  WebServer() throws IOException {
    this(HttpServer.create());
  }

  /** One that speaks TLS, with a certificate that {@link #AUTHORITY} has issued. */
  static WebServer secure() throws IOException, GeneralSecurityException {
    HttpsServer server = HttpsServer.create();
    TlsIdentity identity =
        TlsIdentity.of(
            PemFile.read(AUTHORITY.resolveSibling("ec.crt")),
            PemFile.read(AUTHORITY.resolveSibling("ec.key")));
    server.setHttpsConfigurator(new HttpsConfigurator(identity.context(TlsTrust.JVM)));
    return new WebServer(server);
  }

  private WebServer(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          String user = exchange.getRequestHeaders().getFirst("Authorization");
          requests.add((path + " " + Objects.toString(user, "")).strip());
          pages.getOrDefault(path, absent -> absent.sendResponseHeaders(404, -1)).handle(exchange);
        });
    server.start();
  }

  String url(String path) {
    String start = server instanceof HttpsServer ? "https://127.0.0.1:" : "http://localhost:";
    return start + server.getAddress().getPort() + path;
  }

  /** Returns the page's URL, as the next two do. */
  String handle(String path, HttpHandler handler) {
    pages.put(path, handler);
    return url(path);
  }

  String serve(String path, String text) {
    return handle(
        path,
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(text.getBytes(UTF_8));
          exchange.close();
        });
  }

  String redirect(String path, String to) {
    return handle(
        path,
        exchange -> {
          exchange.getResponseHeaders().set("Location", to);
          exchange.sendResponseHeaders(302, -1);
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
