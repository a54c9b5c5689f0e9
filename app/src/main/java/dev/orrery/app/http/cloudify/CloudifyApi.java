package dev.orrery.app.http.cloudify;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.TokenStore;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.simulation.DeploymentSimulations;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.spi.storage.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** All of Cloudify's routes. */
public final class CloudifyApi {
  private static final String PREFIX = "/api/v3.1";

  private final TopologyCache topologies;
  private final List<Route> routes = new ArrayList<>();

  public CloudifyApi(
      Orrery engine,
      Documents documents,
      TokenStore tokens,
      DeploymentSimulations simulations,
      Secrecy secrecy,
      Config settings) {
    topologies = new TopologyCache(engine.deployments(), secrecy);
    CloudifyBlueprints uploads = new CloudifyBlueprints(engine.blueprints(), documents);
    CloudifyExecutions executions = new CloudifyExecutions(engine, topologies, uploads, documents);
    routes.add(Route.of("GET /api/version", Role.VIEWER, ManagerRoutes::version));
    Stream.of(
            new ManagerRoutes(engine.plugins()).all(),
            new TokenRoutes(tokens).all(),
            new SecretRoutes(engine.secrets()).all(),
            new BlueprintRoutes(engine.blueprints(), uploads, secrecy, settings).all(),
            new DeploymentRoutes(engine, topologies).all(),
            new UpdateRoutes(engine, documents).all(),
            new ExecutionRoutes(engine, executions, simulations).all(),
            new ScheduleRoutes(engine).all(),
            new EventRoutes(engine, topologies).all(),
            new NodeRoutes(topologies).all(),
            new InstanceRoutes(engine.deployments(), topologies).all())
        .flatMap(List::stream)
        .forEach(route -> routes.add(route.under(PREFIX)));
  }

  public List<Route> routes() {
    return List.copyOf(routes);
  }

  /** Reads what lists will need, so that the first one need not. It blocks. */
  public void warmUp() {
    topologies.summaries(List.of()).forEach(topologies::find);
  }
}
