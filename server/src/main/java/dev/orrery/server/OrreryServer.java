package dev.orrery.server;

import com.typesafe.config.Config;
import dev.orrery.api.Cluster;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.rest.access.Authenticator;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.rest.cloudify.CloudifyApi;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.simulation.DeploymentSimulations;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import dev.orrery.server.console.BrowserSessions;
import dev.orrery.server.console.ConsoleAssets;
import dev.orrery.server.console.ConsoleRoutes;
import dev.orrery.server.http.HttpListener;
import dev.orrery.server.http.Router;
import dev.orrery.server.http.ServerSettings;
import dev.orrery.server.rpc.RpcRoutes;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** The HTTP server, with all its routes to an engine. Closing it leaves the engine open. */
public final class OrreryServer implements AutoCloseable {
  private static final String OWN = "/orrery/v1";

  private final List<Route> routes;
  private final ServerMetrics metrics;
  private final HealthRoutes health;
  private final HttpListener listener;

  /** Returns when it listens. */
  public OrreryServer(
      Orrery engine, Storage storage, StoredUsers users, Config config, ServerSettings settings) {
    Secrecy secrecy = CloudifyApi.secrecyOf(config);
    DeploymentSimulations simulations = new DeploymentSimulations(engine, config);
    CloudifyApi cloudify =
        new CloudifyApi(
            engine, storage.documents(), users.tokens(), simulations, secrecy::masked, config);
    metrics = new ServerMetrics(engine);
    Authenticator authenticator = new Authenticator(users, InstantSource.system());
    BrowserSessions sessions = new BrowserSessions(authenticator, users.tokens());
    boolean clustered =
        config.hasPath("orrery.cluster.enabled") && config.getBoolean("orrery.cluster.enabled");
    health =
        new HealthRoutes(storage, clustered ? Optional.of(engine.cluster()) : Optional.empty());
    routes = new ArrayList<>(health.all());
    routes.add(Route.of("GET " + OWN + "/cluster", Role.VIEWER, request -> nodes(engine, request)));
    routes.add(Route.of("GET /metrics", Role.VIEWER, any -> metrics.scrape()));
    routes.add(Route.of("GET " + OWN + "/openapi.yaml", Role.VIEWER, any -> openApi()));
    routes.addAll(cloudify.routes());
    routes.addAll(ConsoleAssets.routes());
    Stream.of(
            new AuditRoutes(engine, secrecy).all(),
            new FeedRoutes(engine).all(),
            new WebhookRoutes(engine).all(),
            new SimulationRoutes(simulations).all(),
            new ConsoleRoutes(engine, secrecy).all(),
            sessions.routes())
        .flatMap(List::stream)
        .forEach(route -> routes.add(route.under(OWN)));
    routes.addAll(new RpcRoutes(engine, storage, users, config).all());
    listener =
        new HttpListener(
            settings,
            new Router(routes, new RequestAuthenticator(authenticator, sessions), metrics));
    Futures.daemons("warm-up").newThread(() -> warmUp(engine)).start();
  }

  public URI address() {
    return listener.address();
  }

  public List<Route> routes() {
    return List.copyOf(routes);
  }

  private static void warmUp(Orrery engine) {
    try {
      Futures.await(engine.warmUp());
    } catch (Refusal e) {
      // A request that needs the same will say what is wrong.
    }
  }

  private static ApiResponse nodes(Orrery engine, ApiRequest request) {
    List<Cluster.Node> nodes = Futures.await(engine.cluster().nodes());
    return request.answer(new JsonBuilder().list("nodes", nodes, JsonViews::of).build());
  }

  private static ApiResponse openApi() throws IOException {
    URL yaml = Objects.requireNonNull(OrreryServer.class.getResource("openapi.yaml"));
    return ApiResponse.bytes(200, "application/yaml", IOUtils.toByteArray(yaml));
  }

  @Override
  public void close() {
    listener.close();
    health.close();
    metrics.close();
  }
}
