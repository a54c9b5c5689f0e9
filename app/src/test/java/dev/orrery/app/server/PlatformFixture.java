package dev.orrery.app.server;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.api.OrreryServer;
import dev.orrery.server.api.PlatformUser;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.StatusCodes;
import org.apache.pekko.http.javadsl.model.Uri;
import org.apache.pekko.http.javadsl.server.Directives;
import org.apache.pekko.http.javadsl.server.Route;

/**
 * An application with its own actor system, HTTP server and log-ins, and tight limits on requests.
 */
final class PlatformFixture implements AutoCloseable {
  private static final String SETTINGS =
      """
      pekko.loglevel = ERROR
      pekko.http.server { request-timeout = 300ms, parsing.max-content-length = 1k }
      orrery { imports.allowed-urls = [], operations.retries = 0, sensitive-names = "^gate$", server.largest-body = 100KiB }
      """;

  /** By token, which comes as a bearer's or as the cookie {@code sid}. */
  final Map<String, PlatformUser> users = new ConcurrentHashMap<>();

  final ActorSystem<Void> system;
  final Orrery engine;
  final OrreryServer.Mounted server;
  final URI root;
  final URI address;

  /** Whether a directive of the platform's sends every request to its log-in page. */
  volatile boolean redirects;

  PlatformFixture(Path data) {
    Config config = ConfigFactory.parseString(SETTINGS);
    system = ActorSystem.create(Behaviors.empty(), "platform", config);
    engine =
        Orrery.builder()
            .actorSystem(system)
            .config(config)
            .storage(Storages.inFolder(data))
            .build();
    server = OrreryServer.on(engine).under("/orrery/").authenticator(this::authenticate).mount();
    root =
        serve(
            Directives.concat(
                Directives.pathPrefix(
                    "platform",
                    () ->
                        Directives.extractRequest(
                            any ->
                                redirects
                                    ? Directives.redirect(Uri.create("/login"), StatusCodes.FOUND)
                                    : server.route())),
                Directives.withoutSizeLimit(() -> Directives.complete("the platform's own page"))));
    address = root.resolve("/platform/orrery/");
    for (PlatformUser.Role role : PlatformUser.Role.values()) {
      String token = role.name().toLowerCase(Locale.ROOT);
      users.put(token, new PlatformUser("team/" + token, role));
    }
  }

  URI serve(Route route) {
    var binding = Futures.await(Http.get(system).newServerAt("127.0.0.1", 0).bind(route));
    return URI.create("http://127.0.0.1:" + binding.localAddress().getPort());
  }

  /** It answers later, on a thread of the platform's. */
  CompletionStage<Optional<PlatformUser>> authenticate(HttpRequest request) {
    Optional<String> token =
        request
            .getHeader("Authorization")
            .or(() -> request.getHeader("Cookie"))
            .map(HttpHeader::value)
            .map(value -> value.replaceFirst("^(Bearer |sid=)", ""));
    return CompletableFuture.supplyAsync(
        () -> {
          if (token.equals(Optional.of("outage"))) {
            throw Refusal.invalid("the directory at ldap.internal is down");
          }
          return token.map(users::get);
        },
        system.executionContext());
  }

  ApiClient as(String token) {
    return new ApiClient(address, Map.of("Authorization", "Bearer " + token));
  }

  @Override
  public void close() {
    server.close();
    engine.close();
    system.terminate();
    Futures.await(system.getWhenTerminated());
  }
}
