package dev.orrery.app.server;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.app.Stages;
import dev.orrery.app.access.Logins;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.StoredUsers;
import dev.orrery.app.http.Listener;
import dev.orrery.app.http.Response;
import dev.orrery.app.http.Route;
import dev.orrery.app.http.Router;
import dev.orrery.app.http.ServerSettings;
import dev.orrery.app.remote.CallRoutes;
import dev.orrery.app.rest.CloudifyApi;
import dev.orrery.app.simulation.Simulations;
import dev.orrery.app.view.Fields;
import dev.orrery.app.view.Views;
import dev.orrery.app.web.Assets;
import dev.orrery.app.web.ConsoleRoutes;
import dev.orrery.app.web.Sessions;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** An engine that works by itself, and all the routes to it. Closing it leaves the engine open. */
public final class Server implements AutoCloseable {
  private static final String OWN = "/orrery/v1";
  private static final String SENSITIVE_NAMES = "orrery.sensitive-names";

  private final List<Route> routes;
  private final Metrics metrics;
  private final HealthRoutes health;
  private final Listener listener;

  /** Returns when it listens. */
  public Server(
      Orrery engine, Storage storage, StoredUsers users, Config config, ServerSettings settings) {
    String moreNames = config.hasPath(SENSITIVE_NAMES) ? config.getString(SENSITIVE_NAMES) : "";
    Secrecy secrecy = Secrecy.keyless(Pattern.compile(moreNames, Pattern.CASE_INSENSITIVE));
    Simulations simulations = new Simulations(engine, config);
    CloudifyApi cloudify =
        new CloudifyApi(engine, storage.documents(), users.tokens(), simulations, secrecy, config);
    metrics = new Metrics(engine);
    Logins logins = new Logins(users, InstantSource.system());
    Sessions sessions = new Sessions(logins, users.tokens());
    boolean clustered =
        config.hasPath("orrery.cluster.enabled") && config.getBoolean("orrery.cluster.enabled");
    health =
        new HealthRoutes(storage, clustered ? Optional.of(engine.cluster()) : Optional.empty());
    routes =
        Stream.of(
                health.all(),
                List.of(
                    Route.of(
                        "GET " + OWN + "/cluster",
                        Role.VIEWER,
                        request ->
                            request.answer(
                                new Fields()
                                    .list(
                                        "nodes", Stages.await(engine.cluster().nodes()), Views::of)
                                    .build())),
                    Route.of("GET /metrics", Role.VIEWER, any -> metrics.scrape()),
                    Route.of("GET " + OWN + "/openapi.yaml", Role.VIEWER, any -> description())),
                cloudify.routes(),
                Assets.routes(),
                Stream.of(
                        new AuditRoutes(engine, secrecy).all(),
                        new SimulationRoutes(simulations).all(),
                        new ConsoleRoutes(engine, secrecy).all(),
                        sessions.routes())
                    .flatMap(List::stream)
                    .map(route -> route.under(OWN))
                    .toList(),
                new CallRoutes(engine, storage, users, secrecy).all())
            .flatMap(List::stream)
            .toList();
    listener =
        new Listener(settings, new Router(routes, new Credentials(logins, sessions), metrics));
    Stages.daemons("warm-up").newThread(() -> warmUp(engine, cloudify)).start();
  }

  public URI address() {
    return listener.address();
  }

  public List<Route> routes() {
    return routes;
  }

  private static void warmUp(Orrery engine, CloudifyApi cloudify) {
    try {
      Stages.await(engine.warmUp());
      cloudify.warmUp();
    } catch (Refusal e) {
      // A request that needs the same will say what is wrong.
    }
  }

  private static Response description() throws IOException {
    URL yaml = Objects.requireNonNull(Server.class.getResource("openapi.yaml"));
    return Response.bytes(200, "application/yaml", IOUtils.toByteArray(yaml));
  }

  @Override
  public void close() {
    listener.close();
    health.close();
    metrics.close();
  }
}
