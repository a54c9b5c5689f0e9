package dev.orrery.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import dev.orrery.api.Cluster;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.rest.access.Authenticator;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.rest.access.UserStore;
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
import dev.orrery.server.http.HttpIncomingRequest;
import dev.orrery.server.http.Router;
import dev.orrery.server.rpc.RpcRoutes;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.net.URL;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** All the routes to an engine, and who may use them. Closing this leaves the engine open. */
public final class ServerRoutes implements AutoCloseable {
  private static final String OWN = "/orrery/v1";

  private final List<Route> routes;
  private final ServerMetrics metrics;
  private final HealthRoutes health;
  private final Router.Authentication authentication;

  /** Where the platform authenticates, the stored users count for nothing. */
  public ServerRoutes(Orrery engine, StoredUsers users, Optional<Router.Authentication> platform) {
    Storage storage = engine.storage();
    Config config = engine.config().resolve();
    platform.ifPresent(any -> users.notePlatformUsers());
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
    routes.add(Route.of("GET " + OWN + "/openapi.yaml", Role.VIEWER, ServerRoutes::openApi));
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
    UserStore managed = platform.isPresent() ? PlatformAccounts.NO_USERS : users;
    routes.addAll(new RpcRoutes(engine, storage, managed, config).all());
    platform.ifPresent(any -> routes.replaceAll(PlatformAccounts::inPlaceOf));
    authentication = platform.orElseGet(() -> new RequestAuthenticator(authenticator, sessions));
    Futures.daemons("warm-up").newThread(() -> warmUp(engine)).start();
  }

  public Router router() {
    return new Router(List.copyOf(routes), authentication, metrics);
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

  private static ApiResponse openApi(ApiRequest request) throws IOException {
    URL yaml = Objects.requireNonNull(ServerRoutes.class.getResource("openapi.yaml"));
    String prefix = HttpIncomingRequest.of(request).prefix();
    String servers = "servers: [{url: \"%s\"}]\n".formatted(prefix.isEmpty() ? "/" : prefix);
    return ApiResponse.text(200, "application/yaml", IOUtils.toString(yaml, UTF_8) + servers);
  }

  @Override
  public void close() {

    health.close();
    metrics.close();
  }
}
