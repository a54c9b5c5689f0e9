package dev.orrery.testkit;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.execution.ScheduleCheck;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.store.content.BlueprintFiles;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.workflow.ScriptHost;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowScripts;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Goes through a history, and has each execution judged at the moments when its workflow was asked.
 */
final class HistoryReplayer {
  private final Audit history;
  private final ReplayedCode code;
  private final ReplayStore store;
  private final WorkflowScripts scripts;
  private final WorkflowRegistry workflows;
  private final Optional<ExecutionReplay.Source> changed;
  private final Map<String, ExecutionReplay> replays = new LinkedHashMap<>();
  private final Map<String, ExecutionInfo> infos = new HashMap<>();
  private Optional<ExecutionSpec> namedInVain = Optional.empty();
  private Instant now = EventLoop.EPOCH;

  HistoryReplayer(Audit history, ReplayedCode code, WorkflowScripts scripts) {
    this.history = history;
    this.code = code;
    this.scripts = scripts;
    store = new ReplayStore(history, code);
    workflows = code.registry();
    changed = code.blueprint.map(this::compile);
  }

  private ExecutionReplay.Source compile(Bundle bundle) {
    Compilation<Compiled> compilation =
        new BlueprintCompiler()
            .withSettings(EngineSettings.importsOf(code.config))
            .withStored(code.uploaded)
            .reusing(bundle.earlier())
            .within(bundle.within())
            .compileWithSources(bundle.mainFile());
    CompiledBundle compiled = new CompiledBundle(InvalidInput.requireValid(compilation), bundle);
    return new ExecutionReplay.Source(
        store.contents.put(compiled.plan()), BlueprintFiles.store(compiled, store.contents));
  }

  List<ReplayResult> run() {
    Deployment archived = store.deployment();
    archived.latest().ifPresent(last -> infos.put(last.id(), archived.latestInfo()));
    history.executions().forEach(each -> infos.put(each.id(), each));
    for (Execution each : archived.remembered().toList()) {
      if (each.status() != ExecutionStatus.TERMINATED || code.executionId.isPresent()) {
        replayOf(each).ifPresent(replay -> replay.cannotJudge("its phases are in an archive"));
      }
    }
    history.events(EventFilter.ALL, event -> add(JournalEntry.read(event.row())));
    store
        .deployment()
        .unfinished()
        .ifPresent(open -> replayOf(open).ifPresent(replay -> replay.atRest(open)));
    store.deployment().unfinished().ifPresent(this::checkPlugins);
    if (replays.isEmpty() && namedInVain.isPresent()) {
      throw Refusal.invalid(
          "the execution '%s' ran '%s', which is not a workflow of this code"
              .formatted(namedInVain.get().executionId(), namedInVain.get().workflowId()));
    }
    replays.keySet().retainAll(infos.keySet());
    return replays.entrySet().stream()
        .map(each -> each.getValue().result(Objects.requireNonNull(infos.get(each.getKey()))))
        .toList();
  }

  private void add(JournalEntry entry) {
    now = entry.time();
    Deployment before = store.deployment();
    if (entry instanceof JournalEntry.OfDeployment own && before.unfinished().isPresent()) {
      Execution open = before.unfinished().get();
      Execution after = own.event().evolve(before).latest().orElseThrow();
      if (after.result().isPresent()) {
        replayOf(open).ifPresent(replay -> replay.atEnd(open, after.result().get()));
      } else if (after.phases().size() > open.phases().size()) {
        PlannedPhase phase = after.phases().get(open.phases().size());
        if (!phase.continues()) {
          replayOf(open).ifPresent(replay -> replay.beforePhase(open, phase));
        }
      }
    }
    store.add(entry);
  }

  /** An engine goes on with no execution whose current phase uses a plugin that it lacks. */
  private void checkPlugins(Execution open) {
    if (open.phases().isEmpty() || !isWanted(open.spec())) {
      return;
    }
    ScheduleCheck.firstPlugin(
            store.contents,
            store.contents.layout(store.deployment().topology()),
            store.contents.schedule(open.phases().get(open.phases().size() - 1).schedule()),
            (plan, plugin) -> code.dropsPlugin(InstalledPlugins.ownName(plugin)))
        .ifPresent(
            plugin ->
                listed(open.spec())
                    .cannotJudge(
                        "this code has no plugin '%s', which the current phase uses"
                            .formatted(plugin)));
  }

  private boolean isWanted(ExecutionSpec spec) {
    return code.executionId.map(spec.executionId()::equals).orElse(true);
  }

  /**
   * Those of the changed code's workflows are judged, and those that may go on but would lack
   * theirs.
   */
  private Optional<ExecutionReplay> replayOf(Execution execution) {
    ExecutionSpec spec = execution.spec();
    if (!isWanted(spec)) {
      return Optional.empty();
    }
    ExecutionInfo info = infos.get(spec.executionId());
    boolean mayGoOn = info != null && info.status() != ExecutionStatus.TERMINATED;
    if (mayGoOn && code.lacks(spec.implementation(), workflows)) {
      listed(spec).cannotJudge("this code has no workflow '%s'".formatted(spec.workflowId()));
    } else if (!code.has(spec.implementation())) {
      namedInVain = code.executionId.map(any -> spec);
      return Optional.empty();
    }
    return Optional.of(listed(spec));
  }

  private ExecutionReplay listed(ExecutionSpec spec) {
    return replays.computeIfAbsent(
        spec.executionId(), id -> new ExecutionReplay(spec, store, code, changed, this::lookUp));
  }

  private Optional<Workflow> lookUp(WorkflowImplementation implementation) {
    return workflows
        .orElse(
            (plugin, task) ->
                scripts
                    .workflow(plugin, task, new Host(now.plusSeconds(1)))
                    .map(Workflow.class::cast))
        .lookUp(implementation);
  }

  /** A sleep is over at once. */
  private static final class Host implements ScriptHost {
    private Instant now;

    Host(Instant now) {
      this.now = now;
    }

    @Override
    public Instant now() {
      return now;
    }

    @Override
    public long newSeed() {
      return now.toEpochMilli();
    }

    @Override
    public void sleepUntil(Instant time) {
      now = time;
    }

    @Override
    public Refusal giveUp(String why) {
      return Refusal.unsupported(why);
    }
  }
}
