package dev.orrery.testkit;

import com.typesafe.config.Config;
import dev.orrery.api.Extensions;
import dev.orrery.api.PluginInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.spi.workflow.Workflow;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Says whether changed workflow code would carry a deployment's recorded executions on. It runs no
 * operation and stores nothing, but a workflow's own code really runs, as far as the last recorded
 * phase.
 *
 * <pre>{@code
 * WorkflowReplay.of(Audit.ofExport(export)).blueprint(Path.of("shop/blueprint.yaml")).requireAllCarryOn();
 * }</pre>
 *
 * <p>With changed code it replays the executions of that code's workflows, and with none all of
 * them. A replay is immutable.
 */
public final class WorkflowReplay {
  private final Audit history;
  private final ReplayedCode code;

  private WorkflowReplay(Audit history, ReplayedCode code) {
    this.history = history;
    this.code = code;
  }

  public static WorkflowReplay of(Audit history) {
    return new WorkflowReplay(history, new ReplayedCode());
  }

  private WorkflowReplay with(Consumer<ReplayedCode> change) {
    return new WorkflowReplay(history, code.with(change));
  }

  /** Takes the Python workflows from the blueprint in this main file. */
  public WorkflowReplay blueprint(Path mainFile) {
    return blueprint(Simulation.bundleOf(mainFile));
  }

  /** The same for a blueprint whose files stay until the replay has run. */
  public WorkflowReplay blueprint(Bundle blueprint) {
    return with(copy -> copy.blueprint = Optional.of(blueprint));
  }

  /** A changed Java workflow. */
  public WorkflowReplay workflow(Workflow workflow) {
    return with(copy -> copy.changed = copy.changed.with(List.of(), List.of(workflow)));
  }

  /**
   * Changed Java workflows and plugins. Each jar takes the place of the present one that it shares
   * a name with.
   */
  public WorkflowReplay workflows(Extensions changed) {
    return with(
        copy -> {
          copy.changed = copy.changed.with(changed.plugins(), changed.workflows());
          copy.changedJars =
              Stream.concat(copy.changedJars.stream(), changed.jars().stream()).toList();
        });
  }

  /** The Java code that the engine has today. */
  public WorkflowReplay extensions(Extensions present) {
    return with(copy -> copy.present = present);
  }

  /** The Python plugins that are installed in the store of the history. */
  public WorkflowReplay installed(List<PluginInfo> plugins) {
    return with(copy -> copy.installed = List.copyOf(plugins));
  }

  /** Replays only this execution. */
  public WorkflowReplay execution(String id) {
    return with(copy -> copy.executionId = Optional.of(id));
  }

  /**
   * Also runs the Python code that the history or its store holds, on this machine and as this
   * user.
   */
  public WorkflowReplay withStoredScripts() {
    return with(copy -> copy.storedScripts = true);
  }

  /** As {@link Simulation#config}. */
  public WorkflowReplay config(Config config) {
    return with(copy -> copy.config = config.withFallback(copy.config));
  }

  /** As {@link Simulation#importingFrom}. */
  public WorkflowReplay importingFrom(StoredImports uploaded) {
    return with(copy -> copy.uploaded = uploaded);
  }

  /**
   * A result for each execution that has started, oldest first.
   *
   * @throws Refusal if there is none to replay, since a test of nothing must not pass
   */
  public List<ReplayResult> run() {
    try (ProvidedScripts scripts = new ProvidedScripts(code.config)) {
      List<ReplayResult> results = new HistoryReplayer(history, code, scripts).run();
      if (results.isEmpty()) {
        String wanted =
            code.executionId
                .map(id -> "'" + id + "' that has started")
                .orElse(code.isChanged() ? "of a workflow that this code has" : "that has started");
        throw Refusal.notFound(
            "the history of '%s' has no execution %s%s"
                .formatted(
                    history.deploymentId(),
                    wanted,
                    history.archive().map(last -> "; " + last.describe()).orElse("")));
      }
      return results;
    }
  }

  /** Throws an {@link AssertionError} with each execution that departs or cannot be judged. */
  public void requireAllCarryOn() {
    List<String> problems =
        run().stream()
            .filter(each -> each.verdict() != ReplayResult.Verdict.CARRIES_ON)
            .flatMap(each -> each.lines().stream())
            .toList();
    if (!problems.isEmpty()) {
      throw new AssertionError(String.join("\n", problems));
    }
  }
}
