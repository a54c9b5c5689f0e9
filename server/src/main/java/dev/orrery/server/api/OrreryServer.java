package dev.orrery.server.api;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.server.ServerRoutes;
import dev.orrery.server.http.HttpEndpoint;
import dev.orrery.server.http.HttpListener;
import dev.orrery.server.http.PlatformAuthentication;
import dev.orrery.server.http.ServerSettings;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.pekko.http.javadsl.server.Route;
import org.jspecify.annotations.Nullable;

/** The REST API and the console, on an engine that the application has built. */
public sealed interface OrreryServer extends AutoCloseable {
  /** The server takes its settings from the engine's, under {@code orrery.server}. */
  static Builder on(Orrery engine) {
    return new Builder(engine);
  }

  /**
   * Ends open streams, and gives running requests five seconds. The engine, its executions and the
   * application's actor system go on.
   */
  @Override
  void close();

  /** A server on a port of its own. */
  final class Listening implements OrreryServer {
    private final ServerRoutes routes;
    private final HttpListener listener;

    private Listening(ServerRoutes routes, HttpListener listener) {
      this.routes = routes;
      this.listener = listener;
    }

    /** Where the console is, and what {@code orrery --server} takes. */
    public URI address() {
      return listener.address();
    }

    @Override
    public void close() {
      listener.close();
      routes.close();
    }
  }

  /** A server that is a part of the application's own. */
  final class Mounted implements OrreryServer {
    private final ServerRoutes routes;
    private final HttpEndpoint endpoint;

    private Mounted(ServerRoutes routes, HttpEndpoint endpoint) {
      this.routes = routes;
      this.endpoint = endpoint;
    }

    /**
     * Answers every request under the server's path, with 503 once it is closed. It rejects all
     * others, and so leaves them to the application's routes.
     */
    public Route route() {
      return endpoint.route();
    }

    @Override
    public void close() {
      endpoint.close();
      routes.close();
    }
  }

  /** Puts a server together. It needs either {@link #authenticator} or {@link #storedUsers}. */
  final class Builder {
    private static final String ALLOWED_URLS = "orrery.imports.allowed-urls";

    private final Orrery engine;
    private final Map<String, Object> overrides = new HashMap<>();
    private @Nullable PlatformAuthenticator authenticator;
    private boolean storedUsers;

    private Builder(Orrery engine) {
      this.engine = engine;
    }

    /**
     * Serves under a path such as {@code /platform/orrery}. For a mounted server, it follows
     * whatever the directives around the route have matched.
     */
    public Builder under(String path) {
      overrides.put("path", path);
      return this;
    }

    /** Lets in whom the platform does, and nobody by Orrery's own passwords or tokens. */
    public Builder authenticator(PlatformAuthenticator platform) {
      authenticator = Objects.requireNonNull(platform, "authenticator");
      return this;
    }

    /** Lets in the users that {@code orrery users create} has stored, as {@code serve} does. */
    public Builder storedUsers() {
      storedUsers = true;
      return this;
    }

    /**
     * Makes a server with no port, whose route the application mounts.
     *
     * @throws Refusal if a setting is wrong or missing
     */
    public Mounted mount() {
      ServerSettings settings = settings();
      ServerRoutes routes = routes();
      return new Mounted(routes, new HttpEndpoint(settings, routes.router()));
    }

    /** The same as {@link #listen()}, at this address. Port 0 is any free one. */
    public Listening listen(String host, int port) {
      overrides.put("host", host);
      overrides.put("port", port);
      return listen();
    }

    /**
     * Returns when the server listens where the settings say, in an actor system of its own.
     *
     * @throws Refusal if a setting is wrong or missing, or the port is taken
     */
    public Listening listen() {
      ServerSettings settings = settings();
      ServerRoutes routes = routes();
      try {
        return new Listening(routes, new HttpListener(settings, routes.router()));
      } catch (RuntimeException e) {
        routes.close();
        throw e;
      }
    }

    private ServerSettings settings() {
      if (storedUsers == (authenticator != null)) {
        throw Refusal.invalid(
            "a server needs one way to know its users: call either authenticator(...) or storedUsers()");
      }
      Config config = engine.config().resolve();
      // An engine's own default is any URL, which suits only blueprints that nobody can upload.
      if (!config.hasPathOrNull(ALLOWED_URLS)) {
        throw Refusal.invalid(
            "an uploaded blueprint could download from anywhere: set %s in the engine's settings, to [] for nowhere"
                .formatted(ALLOWED_URLS));
      }
      return ServerSettings.of(
          ConfigFactory.parseMap(overrides).atPath("orrery.server").withFallback(config));
    }

    private ServerRoutes routes() {
      return new ServerRoutes(
          engine,
          new StoredUsers(engine.storage().documents()),
          Optional.ofNullable(authenticator).map(PlatformAuthentication::new));
    }
  }
}
