package dev.orrery.engine;

import dev.orrery.api.Activities;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cluster;
import dev.orrery.api.Deployments;
import dev.orrery.api.Executions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Refusal;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.cluster.ClusterActivityRelay;
import dev.orrery.engine.composition.ChildExecutionRunner;
import dev.orrery.engine.composition.DeploymentAccessFactory;
import dev.orrery.engine.composition.ProducerReader;
import dev.orrery.engine.composition.SealSubscriptions;
import dev.orrery.engine.composition.SecretChangeNotifier;
import dev.orrery.engine.cron.ScheduleRunner;
import dev.orrery.engine.cron.ScheduleStore;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.deployment.DeploymentActor;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.execution.DefaultScheduleUpdater;
import dev.orrery.engine.execution.ExecutionDriver;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.execution.PhasePlanner;
import dev.orrery.engine.instance.AttemptShutdown;
import dev.orrery.engine.instance.InstanceDependencies;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.plugin.PluginStores;
import dev.orrery.engine.plugin.WorkFolders;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.read.replay.StoredSnapshots;
import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.runtime.EngineResources;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.service.LeaderTasks;
import dev.orrery.engine.service.LocalActivities;
import dev.orrery.engine.service.LocalBlueprints;
import dev.orrery.engine.service.LocalDeployments;
import dev.orrery.engine.service.LocalEdits;
import dev.orrery.engine.service.LocalExecutions;
import dev.orrery.engine.service.LocalPlugins;
import dev.orrery.engine.service.LocalSchedules;
import dev.orrery.engine.service.LocalSecrets;
import dev.orrery.engine.service.LocalUpdates;
import dev.orrery.engine.service.StorageMonitor;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.InstanceIdGenerator;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.Storage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The engine in this JVM. */
public final class Engine implements Orrery {

  private static final Duration LOG_BATCH_TIME = Duration.ofMillis(250);

  private final EngineResources resources;
  private final Runnable release;
  private final LogBuffer logBuffer;
  private final DeploymentClient client;
  private final LocalBlueprints blueprints;
  private final Deployments deployments;
  private final LocalExecutions executions;
  private final Activities activities;
  private final Secrets secrets;
  private final Plugins plugins;
  private final Vault vault;
  private final WorkFolders workFolders;
  private final SealSubscriptions seals;
  private final ClusterActivityRelay relay;
  private final LeaderTasks leaderTasks;
  private final StorageMonitor storageMonitor;
  private final AttemptShutdown shutdown = new AttemptShutdown();
  private boolean closing;
  private final LocalSchedules schedules;

  /**
   * Puts the parts together. Only a node of a cluster, or an autonomous engine, starts anything
   * yet.
   *
   * @param release frees the storage and the threads, last of all when the engine closes
   */
  public static Engine start(EngineResources resources, Runnable release) {
    Engine engine = new Engine(resources, release);
    try {
      engine.begin();
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private Engine(EngineResources resources, Runnable release) {
    this.resources = resources;
    this.release = release;
    Storage storage = resources.storage();
    ContentStore contents = new ContentStore(storage.blobs());
    InstanceIdGenerator ids = new InstanceIdGenerator(storage);
    StateLoader stateLoader =
        new StateLoader(
            storage.history(),
            contents,
            new StoredSnapshots(
                storage.snapshots(), resources.blocking(), resources.eventsPerSnapshot()));
    boolean simulated = resources.runner().simulates();
    vault =
        new Vault(
            storage.safe(),
            resources.masterKey(),
            resources.settings().credentialNames(),
            simulated);
    PluginStores pluginStores =
        PluginStores.in(storage, contents, vault, resources.settings().providerContext());
    workFolders = pluginStores.workFolders();
    FunctionEnvironment functions =
        new FunctionEnvironment(
            storage.catalog(),
            stateLoader,
            contents,
            vault,
            pluginStores,
            resources.settings().imports(),
            simulated);
    ActivityWatchers watchers = new ActivityWatchers();
    seals =
        new SealSubscriptions(
            stateLoader,
            resources.blocking(),
            task -> resources.later(resources.settings().safetyInterval(), task));
    relay =
        new ClusterActivityRelay(
            watchers, resources.placement()::publish, resources::later, resources.clock());
    logBuffer =
        new LogBuffer(
            storage.logs(),
            resources.clock(),
            task -> resources.later(LOG_BATCH_TIME, task),
            watchers::logged);
    HeapBudget heap = new HeapBudget(resources.settings().executionMemory());
    PhasePlanner planner =
        new PhasePlanner(
            resources.workflows(),
            heap,
            new PhasePlanner.Shelves(functions, storage.history(), ids, logBuffer),
            resources.runner(),
            this::scheduleAdoption);
    client =
        new DeploymentClient(
            resources, () -> actorDependencies(functions, planner, heap, watchers));
    UnusedContent unused =
        new UnusedContent(
            storage,
            pluginStores.installed()::filesInUse,
            client::hasOpenRequests,
            resources.clock());
    blueprints =
        new LocalBlueprints(
            client, functions, unused, resources.clock(), resources.settings().imports());
    plugins = new LocalPlugins(client, pluginStores, unused, resources);

    executions = new LocalExecutions(client, resources, functions, planner, heap);
    ScheduleStore scheduleStore = new ScheduleStore(storage.documents(), resources.clock());
    ScheduleRunner scheduleRunner =
        new ScheduleRunner(
            scheduleStore,
            storage.catalog(),
            client,
            executions,
            resources.clock(),
            resources::later);
    schedules = new LocalSchedules(client, resources, functions, scheduleStore, scheduleRunner);
    LocalUpdates updates =
        new LocalUpdates(client, functions, planner, blueprints, executions, schedules);
    deployments =
        new LocalDeployments(
            client,
            storage,
            functions,
            heap,
            ids,
            blueprints,
            unused,
            updates,
            new LocalEdits(functions, executions),
            schedules);
    secrets =
        new LocalSecrets(
            client,
            storage,
            vault,
            new SecretChangeNotifier(functions, executions.recovery()::sealed),
            resources.clock());
    activities =
        new LocalActivities(
            client,
            storage,
            stateLoader,
            resources.placement().isShared() ? relay::watch : watchers::watch,
            resources);
    leaderTasks = new LeaderTasks(resources, client, executions.recovery(), scheduleRunner, unused);
    storageMonitor = new StorageMonitor(resources, watchers, this::halt);
  }

  private DefaultScheduleUpdater scheduleAdoption() {
    return schedules;
  }

  /** Called when the first change needs actors, long after the constructor. */
  private DeploymentActor.Dependencies actorDependencies(
      FunctionEnvironment functions,
      PhasePlanner planner,
      HeapBudget heap,
      ActivityWatchers watchers) {
    StateLoader stateLoader = functions.stateLoader();
    EngineSettings settings = resources.settings();
    Catalog catalog = resources.storage().catalog();
    JournalPlugin journal = resources.storage().journalFor(resources.actors().system());

    InstanceDependencies instances =
        new InstanceDependencies(
            journal,
            resources.clock(),
            resources.runner(),
            new ConcurrencyLimiter(settings.concurrency()),
            shutdown,
            logBuffer,
            seals,
            resources.observer()::instance);
    ExecutionDriver.Dependencies dependencies =
        new ExecutionDriver.Dependencies(
            instances,
            stateLoader,
            functions.contents(),
            functions,
            planner,
            heap,
            watchers,
            new ChildExecutionRunner(executions, client, catalog),
            new DeploymentAccessFactory(
                this,
                client,
                new ProducerReader(functions),
                new DependencyRules(catalog),
                resources.workflows()),
            resources.blocking(),
            resources.callbacks(),
            settings.resendInterval(),
            settings.longestResendInterval(),
            settings.failureGrace());
    return new DeploymentActor.Dependencies(
        journal,
        id ->
            CompletableFuture.supplyAsync(() -> stateLoader.deploymentOf(id), resources.blocking()),
        resources.clock(),
        (state, deployment) -> {
          watchers.driving(state.id(), state.latest().orElseThrow().spec());
          return ExecutionDriver.create(dependencies, state, deployment);
        },
        state -> watchers.unwritable(state, resources.clock().instant()),
        (event, after) -> {
          watchers.journaled(event, after);
          resources.observer().deployment(after);
          if (event instanceof DeploymentEvent.DeploymentCreated created) {
            schedules.expectDefaultsOf(created.revision());
          } else if (event instanceof DeploymentEvent.DeploymentPurged purged) {
            // A node does not hear itself, and the request may have come through another.
            removePurgedFolders();
            resources.placement().publish(new ClusterNotification.Purged(purged.at()));
          } else if (event instanceof DeploymentEvent.Sealed) {
            String id = after.id();
            seals.sealed(id, after.head().seal());
            resources.placement().publish(new ClusterNotification.Sealed(id, after.head().seal()));
            executions.recovery().sealed(id);
          }
        });
  }

  private void begin() {
    resources.storage().listen(storageMonitor);
    if (resources.placement().isShared()) {
      resources.storage().claim(true);
      vault.requireMasterKey();
      client.warmUp().toCompletableFuture().join();
    }
    removePurgedFolders();
    resources
        .placement()
        .begin(
            new Placement.Listener() {
              @Override
              public void lead(boolean leading) {
                leaderTasks.lead(leading);
              }

              @Override
              public void nodeLost() {
                client.driveAllAgain();
                leaderTasks.sweep();
              }

              @Override
              public void receive(ClusterNotification notification) {
                Engine.this.receive(notification);
              }

              @Override
              public void stopOperations() {
                shutdown.interruptAll();
              }

              @Override
              public void halt() {
                close(false);
              }
            });
  }

  private void removePurgedFolders() {
    if (!resources.runner().simulates() && resources.storage().folder().isEmpty()) {
      var unused = client.run(workFolders::removePurged);
    }
  }

  private void halt(Refusal why) {
    client.close(why);
    close(false);
  }

  private void receive(ClusterNotification notification) {
    if (notification instanceof ClusterNotification.Sealed sealed) {
      seals.sealed(sealed.deploymentId(), sealed.seal());
    } else if (notification instanceof ClusterNotification.Due due) {
      schedules.scheduleRunner().expect(due.time());
    } else if (notification instanceof ClusterNotification.Purged) {
      removePurgedFolders();
    } else if (notification instanceof ClusterNotification.Watched watched) {
      relay.receive(watched);
    } else {
      relay.receive((ClusterNotification.Happened) notification);
    }
  }

  @Override
  public Cluster cluster() {
    return storageMonitor;
  }

  @Override
  public Blueprints blueprints() {
    return blueprints;
  }

  @Override
  public Deployments deployments() {
    return deployments;
  }

  @Override
  public Executions executions() {
    return executions;
  }

  @Override
  public Schedules schedules() {
    return schedules;
  }

  @Override
  public Plugins plugins() {
    return plugins;
  }

  @Override
  public Secrets secrets() {
    return secrets;
  }

  @Override
  public Activities activities() {
    return activities;
  }

  @Override
  public CompletionStage<Audit> audit(String deploymentId) {
    Storage storage = resources.storage();
    return client.call(() -> JournalAudit.of(storage.history(), storage.blobs(), deploymentId));
  }

  @Override
  public CompletionStage<Void> warmUp() {
    return client.warmUp();
  }

  @Override
  public void close() {
    close(!resources.runner().simulates());
  }

  /** A node that has been replaced stores nothing more, and a simulation has no thread to wait. */
  private synchronized void close(boolean orderly) {
    if (!closing) {
      closing = true;
      resources.placement().leave();
      client.close(DeploymentClient.closed());
      if (orderly) {
        shutdown.interruptAll();
      }
      // Actors first: an operation that closing interrupts must not be journaled as failed.
      resources.actors().close();
      resources.runner().close();
      logBuffer.flush();
      release.run();
    }
  }
}
