package dev.orrery.server;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.simulation.DeploymentSimulations;
import dev.orrery.rest.simulation.SimulationResult;
import dev.orrery.testkit.Simulation;
import java.util.List;
import java.util.Optional;

/** Simulations of a stored deployment, in the shape that {@code orrery simulate --json} prints. */
record SimulationRoutes(DeploymentSimulations simulations) {
  private static final int MOST_RUNS = 1000;

  List<Route> all() {
    return List.of(Route.of("POST /deployments/{id}/simulations", Role.OPERATOR, this::simulate));
  }

  private ApiResponse simulate(ApiRequest request) {
    RequestFields body = request.body();
    String workflow = body.required("workflow_id");
    Arguments parameters = body.arguments("parameters");
    Optional<Integer> runs = body.count("runs").filter(count -> count > 0);
    if (runs.orElse(0) > MOST_RUNS) {
      throw ApiError.bad("'runs' may be at most " + MOST_RUNS);
    }
    // The scripts run where executions run them, and for the same role.
    Simulation seeded =
        simulations.of(request.id()).withStoredScripts().seed(body.number("seed").orElse(0L));
    Simulation checked = body.isOn("check_resources") ? seeded.checkingResources() : seeded;
    Simulation simulation = body.isOn("random_faults") ? checked.withRandomFaults() : checked;
    boolean sweep = body.isOn("crash_sweep");
    return ApiResponse.json(
        200,
        Sensitives.mask(
            simulations.run(
                () -> SimulationResult.of(simulation, workflow, parameters, runs, sweep).json())));
  }
}
