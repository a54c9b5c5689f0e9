package dev.orrery.rest.cloudify;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.TokenStore;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.simulation.DeploymentSimulations;
import dev.orrery.spi.storage.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All of Cloudify's routes. */
public final class CloudifyApi {
  private static final String PREFIX = "/api/v3.1";
  private static final String SENSITIVE_NAMES = "orrery.sensitive-names";

  private final List<Route> routes = new ArrayList<>();

  /** Topologies pass through {@code shown}, which may mask them. */
  public CloudifyApi(
      Orrery engine,
      Documents documents,
      TokenStore tokens,
      DeploymentSimulations simulations,
      UnaryOperator<Topology> shown,
      Config settings) {
    TopologyCache topologies = new TopologyCache(engine.deployments(), shown);
    CloudifyBlueprints uploads = new CloudifyBlueprints(engine, documents);
    CloudifyExecutions executions = new CloudifyExecutions(engine, uploads);
    routes.add(Route.of("GET /api/version", Role.VIEWER, ManagerRoutes::version));
    Stream.of(
            new ManagerRoutes(engine).all(),
            new TokenRoutes(tokens).all(),
            new AuditLogRoutes(engine).all(),
            new SecretRoutes(engine).all(),
            new BlueprintRoutes(engine, uploads, secrecyOf(settings), settings).all(),
            new DeploymentRoutes(engine, topologies).all(),
            new UpdateRoutes(engine, documents).all(),
            new ExecutionRoutes(engine, executions, simulations).all(),
            new ScheduleRoutes(engine).all(),
            new EventRoutes(engine).all(),
            new NodeRoutes(engine, topologies).all(),
            new InstanceRoutes(engine).all())
        .flatMap(List::stream)
        .forEach(route -> routes.add(route.under(PREFIX)));
  }

  /** Recognises sensitive values by the names in these settings. It has no key. */
  public static Secrecy secrecyOf(Config settings) {
    return secrecyOf(sensitiveNamesIn(settings));
  }

  public static Secrecy secrecyOf(String sensitiveNames) {
    return Secrecy.keyless(Pattern.compile(sensitiveNames, Pattern.CASE_INSENSITIVE));
  }

  public static String sensitiveNamesIn(Config settings) {
    return settings.hasPath(SENSITIVE_NAMES) ? settings.getString(SENSITIVE_NAMES) : "";
  }

  public List<Route> routes() {
    return List.copyOf(routes);
  }
}
