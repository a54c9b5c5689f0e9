package example.embedded;

import static org.apache.pekko.http.javadsl.server.Directives.complete;
import static org.apache.pekko.http.javadsl.server.Directives.concat;
import static org.apache.pekko.http.javadsl.server.Directives.pathSingleSlash;

import dev.orrery.server.api.OrreryServer;
import dev.orrery.server.api.PlatformUser;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.headers.Cookie;
import org.apache.pekko.http.javadsl.model.headers.HttpCookiePair;
import org.apache.pekko.http.javadsl.server.Route;

/** The application's web server. Orrery's console and REST API are one part of it. */
public final class Portal implements AutoCloseable {
  private final ActorSystem system = ActorSystem.create("portal");
  private final Map<String, PlatformUser> sessions;
  private final OrreryServer.Mounted orrery;
  private final ServerBinding binding;

  /**
   * The sessions are by the value of the cookie {@code session}, which the platform's log-in sets.
   */
  public Portal(Platform platform, Map<String, PlatformUser> sessions, int port) {
    this.sessions = sessions;
    orrery =
        OrreryServer.on(platform.engine())
            .under("/platform/orrery")
            .authenticator(this::userOf)
            .mount();
    Route routes = concat(orrery.route(), pathSingleSlash(() -> complete("The portal")));
    binding =
        Http.get(system).newServerAt("127.0.0.1", port).bind(routes).toCompletableFuture().join();
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + binding.localAddress().getPort());
  }

  /** A real one would ask the platform's own services, and answer when they do. */
  private CompletionStage<Optional<PlatformUser>> userOf(HttpRequest request) {
    return CompletableFuture.completedStage(
        request.getHeader(Cookie.class).stream()
            .flatMap(header -> StreamSupport.stream(header.getCookies().spliterator(), false))
            .filter(cookie -> cookie.name().equals("session"))
            .findFirst()
            .map(HttpCookiePair::value)
            .map(sessions::get));
  }

  @Override
  public void close() {
    orrery.close();
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
