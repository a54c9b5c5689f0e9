package dev.orrery.engine.execution;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.operation.Stage;
import dev.orrery.engine.plugin.PluginShelf;
import dev.orrery.engine.vault.KnownSecrets;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gathers what the operations of a phase share. It may block. */
record Stages(
    World world, Function<Call, Neighbourhood> neighbours, String deploymentId, Order order) {

  /**
   * Gathers it.
   *
   * @param memo the workflow's, which may hold what it has put into the inputs of steps
   */
  Stage of(Schedule schedule, Revision revision, Value memo) {
    Value present =
        new Value.Items(
            List.of(
                world.sensitiveValuesOf(world.archive().layout(revision.topology())),
                world.readable(Stream.of(order.parameters(), memo))));
    Map<PlanRevision, Stage> earlier = new HashMap<>();
    for (Segment segment : schedule.segments()) {
      for (Step step : segment.steps()) {
        PlanRevision.of(step)
            .ifPresent(then -> earlier.computeIfAbsent(then, any -> earlier(then, present)));
      }
    }
    return under(revision.ofPlan(), present, earlier);
  }

  private Stage earlier(PlanRevision revision, Value sensitiveNow) {
    Value sensitiveThen = world.sensitiveValuesOf(world.archive().layout(revision.topology()));
    return under(revision, new Value.Items(List.of(sensitiveThen, sensitiveNow)), Map.of());
  }

  private Stage under(PlanRevision revision, Value sensitive, Map<PlanRevision, Stage> earlier) {
    Layout layout = world.archive().layout(revision.topology());
    Digest files = revision.blueprint().files();
    Map<String, PluginCode> code = new ConcurrentHashMap<>();
    PluginShelf shelf = world.supplies().shelf();
    return new Stage(
        deploymentId,
        revision.blueprint().id(),
        order.executionId(),
        order.workflowId(),
        order.retries(),
        layout,
        path -> world.archive().fileContent(files, path),
        world.imports(),
        instances -> world.factsOf(deploymentId, instances),
        world.vault().of(deploymentId),
        new KnownSecrets(world.vault().of(deploymentId), sensitive),
        plugin ->
            Optional.ofNullable(
                code.computeIfAbsent(
                    plugin,
                    any -> shelf.codeOf(deploymentId, layout.plan(), files, plugin).orElse(null))),
        world.supplies(),
        neighbours,
        earlier);
  }
}
