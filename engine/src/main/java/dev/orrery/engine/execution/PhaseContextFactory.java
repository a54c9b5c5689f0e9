package dev.orrery.engine.execution;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.folder.WorkFolders;
import dev.orrery.engine.operation.InputStore;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.plugin.ProviderContext;
import dev.orrery.engine.plugin.StoredKeepsakes;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.KnownSecrets;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.storage.Documents;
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
public record PhaseContextFactory(
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    ImportSettings imports,
    InstalledPlugins installed,
    CommandEnvironments environments,
    WorkFolders workFolders,
    ProviderContext providerContext,
    Documents documents,
    Function<OperationInvocation, Neighbourhood> deploymentAccess) {
  /** For the latest phase of the deployment's execution. */
  PhaseContext of(Deployment state, Schedule schedule) {
    Execution execution = state.latest().orElseThrow();
    PlanRevision present = state.revision().orElseThrow().ofPlan();
    // The workflow's memo may hold what it has put into the inputs of steps.
    Value given =
        functions.readable(Stream.of(execution.spec().parameters(), execution.latestMemo()));
    Value sensitive = sensitiveValuesOf(present, given);
    Map<PlanRevision, PhaseContext> earlier = new HashMap<>();
    for (Segment segment : schedule.segments()) {
      for (Step step : segment.steps()) {
        PlanRevision then = PlanRevision.of(step).orElse(null);
        if (then != null && !earlier.containsKey(then)) {
          earlier.put(then, under(state, then, sensitiveValuesOf(then, sensitive), Map.of()));
        }
      }
    }
    return under(state, present, sensitive, earlier);
  }

  private Value sensitiveValuesOf(PlanRevision revision, Value others) {
    Layout layout = contents.layout(revision.topology());
    return new Value.Items(List.of(functions.sensitiveValuesOf(layout), others));
  }

  private PhaseContext under(
      Deployment state,
      PlanRevision revision,
      Value sensitive,
      Map<PlanRevision, PhaseContext> earlier) {
    String id = state.id();
    ExecutionSpec spec = state.latest().orElseThrow().spec();
    Layout layout = contents.layout(revision.topology());
    Digest files = revision.blueprint().files();
    Map<String, PluginCode> code = new ConcurrentHashMap<>();
    return new PhaseContext(
        id,
        revision.blueprint().id(),
        spec.executionId(),
        spec.workflowId(),
        spec.retries(),
        layout,
        files,
        path -> contents.fileContent(files, path),
        imports,
        instances -> functions.factsOf(id, instances),
        vault.of(id),
        new KnownSecrets(vault.of(id), sensitive),
        plugin ->
            Optional.ofNullable(
                code.computeIfAbsent(
                    plugin,
                    any -> installed.codeOf(id, layout.plan(), files, plugin).orElse(null))),
        environments,
        workFolders,
        providerContext,
        (instanceId, life) -> StoredKeepsakes.of(documents, id, instanceId, life),
        deploymentAccess,
        new InputStore(id, contents),
        earlier);
  }
}
