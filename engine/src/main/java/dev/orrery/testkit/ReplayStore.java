package dev.orrery.testkit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.execution.RestAccess;
import dev.orrery.engine.execution.ScheduleCheck;
import dev.orrery.engine.execution.WorkflowContextFactory;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.read.replay.StoredSnapshots;
import dev.orrery.engine.revision.SecretMarks;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.simulation.VirtualRunner;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.MasterKeySource;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A history in memory, as far as it has been replayed, and the engine's own view of it for
 * workflows.
 */
final class ReplayStore {
  final ContentStore contents;
  private final MemoryStorage storage = new MemoryStorage();
  private final DeploymentReplay replay;
  private final StateLoader stateLoader;
  private final WorkflowContextFactory contexts;
  private final Deque<String> recordedIds = new ArrayDeque<>();
  private int newIds;

  /** A request that the journal has no answer to. */
  static final class NotRecorded extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotRecorded() {
      super("the code makes a REST request that the history has no answer to");
    }
  }

  ReplayStore(Audit history, ReplayedCode code) {
    storage.alsoLookIn(history::file);
    HistoryStart start =
        history.archive().isPresent() ? HistoryStart.of(history) : HistoryStart.NONE;
    if (history.archive().isPresent()) {
      storage.beginAt(start);
    }
    replay = start.replay();
    EngineSettings settings = EngineSettings.of(code.config);
    contents = new ContentStore(storage.blobs());
    stateLoader =
        new StateLoader(
            storage.history(),
            contents,
            new StoredSnapshots(storage.snapshots(), Runnable::run, Integer.MAX_VALUE));
    var vault = new Vault(storage.safe(), MasterKeySource.FIXED, settings.credentialNames(), true);
    var functions = new FunctionEnvironment(storage.catalog(), stateLoader, contents, vault, true);
    var installed = new InstalledPlugins(storage.documents(), contents);
    code.installed.forEach(installed::copy);
    VirtualRunner.OperationStub none =
        call -> {
          throw new IllegalStateException("a replay runs no operation");
        };
    contexts =
        new WorkflowContextFactory(
            storage.catalog(),
            storage.history(),
            contents,
            functions,
            vault,
            new SecretMarks(storage, true),
            this::nextId,
            installed,
            new CommandEnvironments(),
            settings.imports(),
            new ScheduleCheck(
                functions,
                contents,
                installed,
                new VirtualRunner(new EventLoop(), none, () -> true)),
            new RestAccess(
                storage.catalog(),
                () -> {
                  throw new NotRecorded();
                }),
            new LogBuffer(
                storage.logs(), InstantSource.fixed(EventLoop.EPOCH), Runnable::run, line -> {}));
  }

  Deployment deployment() {
    return replay.deployment();
  }

  void add(JournalEntry entry) {
    storage.restore(entry.row());
    replay.apply(entry);
  }

  /** What a workflow would be given now, were the deployment and the execution these. */
  BuiltInWorkflowContext contextOf(Execution execution, Deployment state) {
    InstanceStates states = replay.states();
    stateLoader.recallProgress(execution, state, states);
    return contexts.viewOf(execution, state, states);
  }

  /** Has new instances get the ids that they have in this topology. */
  void expectIdsOf(Optional<Digest> topology) {
    recordedIds.clear();
    topology.ifPresent(
        next -> {
          Set<String> ids = idsIn(next);
          ids.removeAll(idsIn(deployment().topology()));
          recordedIds.addAll(ids);
        });
  }

  private Set<String> idsIn(Digest topology) {
    Set<String> ids = new LinkedHashSet<>();
    for (NodeInstance each : contents.layout(topology).instances()) {
      each.scalingGroups().forEach(group -> ids.add(group.id()));
      ids.add(each.id());
    }
    return ids;
  }

  private String nextId(String name) {
    Optional<String> recorded =
        recordedIds.stream()
            .filter(id -> id.lastIndexOf('_') == name.length() && id.startsWith(name))
            .findFirst();
    recorded.ifPresent(recordedIds::remove);
    return recorded.orElseGet(() -> name + "_new" + ++newIds);
  }
}
