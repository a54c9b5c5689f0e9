package dev.orrery.engine.execution;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.KnownSecrets;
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
record PhaseContextFactory(
    FunctionEnvironment functions,
    Function<OperationInvocation, Neighbourhood> deploymentAccess,
    String deploymentId,
    ExecutionSpec spec) {

  /**
   * Gathers it.
   *
   * @param memo the workflow's, which may hold what it has put into the inputs of steps
   */
  PhaseContext of(Schedule schedule, Revision revision, Value memo) {
    Value present =
        new Value.Items(
            List.of(
                functions.sensitiveValuesOf(functions.contents().layout(revision.topology())),
                functions.readable(Stream.of(spec.parameters(), memo))));
    Map<PlanRevision, PhaseContext> earlier = new HashMap<>();
    for (Segment segment : schedule.segments()) {
      for (Step step : segment.steps()) {
        PlanRevision.of(step)
            .ifPresent(then -> earlier.computeIfAbsent(then, any -> earlier(then, present)));
      }
    }
    return under(revision.ofPlan(), present, earlier);
  }

  private PhaseContext earlier(PlanRevision revision, Value sensitiveNow) {
    Value sensitiveThen =
        functions.sensitiveValuesOf(functions.contents().layout(revision.topology()));
    return under(revision, new Value.Items(List.of(sensitiveThen, sensitiveNow)), Map.of());
  }

  private PhaseContext under(
      PlanRevision revision, Value sensitive, Map<PlanRevision, PhaseContext> earlier) {
    Layout layout = functions.contents().layout(revision.topology());
    Digest files = revision.blueprint().files();
    Map<String, PluginCode> code = new ConcurrentHashMap<>();
    InstalledPlugins shelf = functions.pluginStores().installed();
    return new PhaseContext(
        deploymentId,
        revision.blueprint().id(),
        spec.executionId(),
        spec.workflowId(),
        spec.retries(),
        layout,
        path -> functions.contents().fileContent(files, path),
        functions.imports(),
        instances -> functions.factsOf(deploymentId, instances),
        functions.vault().of(deploymentId),
        new KnownSecrets(functions.vault().of(deploymentId), sensitive),
        plugin ->
            Optional.ofNullable(
                code.computeIfAbsent(
                    plugin,
                    any -> shelf.codeOf(deploymentId, layout.plan(), files, plugin).orElse(null))),
        functions.pluginStores(),
        deploymentAccess,
        earlier);
  }
}
