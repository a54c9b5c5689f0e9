package dev.orrery.engine;

import dev.orrery.api.Orrery;
import dev.orrery.api.Requester;
import dev.orrery.api.feed.Feed;
import dev.orrery.engine.cluster.ClusterActivityRelay;
import dev.orrery.engine.composition.ChildExecutionRunner;
import dev.orrery.engine.composition.DeploymentAccessFactory;
import dev.orrery.engine.composition.ProducerReader;
import dev.orrery.engine.composition.ProxyRefresher;
import dev.orrery.engine.composition.SealSubscriptions;
import dev.orrery.engine.composition.SecretChangeNotifier;
import dev.orrery.engine.cron.ScheduleRunner;
import dev.orrery.engine.cron.ScheduleStore;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.deployment.DeploymentActor;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.execution.ExecutionDriverFactory;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.execution.PhaseContextFactory;
import dev.orrery.engine.execution.PhasePlanner;
import dev.orrery.engine.execution.RestAccess;
import dev.orrery.engine.execution.ScheduleCheck;
import dev.orrery.engine.execution.SegmentDispatcher;
import dev.orrery.engine.execution.WorkflowContextFactory;
import dev.orrery.engine.folder.WorkFolders;
import dev.orrery.engine.instance.InstanceActorFactory;
import dev.orrery.engine.list.LocalLists;
import dev.orrery.engine.notification.HookRunner;
import dev.orrery.engine.notification.NotificationSender;
import dev.orrery.engine.notification.NotificationStore;
import dev.orrery.engine.notification.WebhookRegistry;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.plugin.ProviderContext;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.read.replay.StoredSnapshots;
import dev.orrery.engine.revision.RevisionReader;
import dev.orrery.engine.revision.SecretMarks;
import dev.orrery.engine.revision.SecretUsage;
import dev.orrery.engine.runtime.DelayedTasks;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.service.ChangingServices;
import dev.orrery.engine.service.DeploymentCreator;
import dev.orrery.engine.service.DriftMending;
import dev.orrery.engine.service.EventDispatcher;
import dev.orrery.engine.service.ExecutionRecovery;
import dev.orrery.engine.service.ExecutionSpecFactory;
import dev.orrery.engine.service.LeaderTasks;
import dev.orrery.engine.service.LocalActivities;
import dev.orrery.engine.service.LocalBlueprints;
import dev.orrery.engine.service.LocalDeployments;
import dev.orrery.engine.service.LocalEdits;
import dev.orrery.engine.service.LocalExecutions;
import dev.orrery.engine.service.LocalFeed;
import dev.orrery.engine.service.LocalPlugins;
import dev.orrery.engine.service.LocalSchedules;
import dev.orrery.engine.service.LocalSecrets;
import dev.orrery.engine.service.LocalUpdates;
import dev.orrery.engine.service.LocalWebhooks;
import dev.orrery.engine.service.PendingWork;
import dev.orrery.engine.service.RetryScheduler;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.InstanceIdGenerator;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.store.vault.MasterKeySource;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Wires together everything that belongs to one store, on a runtime that it may share. */
final class StoreServices {
  private static final Duration LOG_BATCH_TIME = Duration.ofMillis(250);

  final Vault vault;
  final LogBuffer logBuffer;
  final ActivityWatchers watchers;
  final DeploymentClient client;
  final ChangingServices.Factory changing;
  final LocalActivities activities;
  final Optional<Feed> feed;
  final LocalLists lists;
  final EventDispatcher events;
  final LeaderTasks leaderTasks;
  final Optional<NotificationSender> notifications;

  private final EngineRuntime runtime;
  private final Storage storage;
  private final ContentStore contents;
  private final StateLoader stateLoader;
  private final SealSubscriptions seals;
  private final PhasePlanner planner;
  private final PhaseContextFactory phaseContexts;
  private final LocalExecutions executions;
  private final ExecutionRecovery recovery;

  /**
   * Starts nothing yet.
   *
   * @param facade is what plugins call to reach other deployments
   */
  StoreServices(EngineRuntime runtime, Storage storage, MasterKeySource masterKey, Orrery facade) {
    this.runtime = runtime;
    this.storage = storage;
    EngineSettings settings = runtime.settings();
    InstantSource clock = runtime.clock();
    Placement placement = runtime.placement();
    WorkflowRegistry workflows = runtime.workflows();
    HeapBudget heap = runtime.heap();
    boolean simulated = runtime.runner().simulates();
    DelayedTasks timer = new DelayedTasks(runtime.actors(), runtime.blocking());
    Executor afterSafetyInterval = task -> timer.after(settings.safetyInterval(), task);
    client =
        new DeploymentClient(
            runtime.actors(), runtime.blocking(), runtime.callbacks(), settings, this::startRegion);

    // What is stored, and the ways to read it.
    Catalog catalog = storage.catalog();
    contents = new ContentStore(storage.blobs());
    vault = new Vault(storage.safe(), masterKey, settings.credentialNames(), simulated);
    var snapshots =
        new StoredSnapshots(storage.snapshots(), runtime.blocking(), runtime.eventsPerSnapshot());
    stateLoader = new StateLoader(storage.history(), contents, snapshots);
    var functions = new FunctionEnvironment(catalog, stateLoader, contents, vault, simulated);
    var producers = new ProducerReader(stateLoader, contents, functions, vault);
    var ids = new InstanceIdGenerator(storage);
    var installed = new InstalledPlugins(storage.documents(), contents);
    var unused = new UnusedContent(storage, installed::filesInUse, client::hasOpenRequests, clock);
    var provider = new ProviderContext(storage.documents(), vault, settings.providerContext());
    var workFolders =
        new WorkFolders(
            storage, contents, vault, Path.of(System.getProperty("user.home")), timer::after);
    var scheduleStore = new ScheduleStore(storage.documents(), clock);

    var secretMarks = new SecretMarks(storage, simulated);
    var secretUsage = new SecretUsage(catalog, stateLoader, contents, functions, secretMarks);
    var revisions = new RevisionReader(stateLoader, contents, vault, secretMarks);
    lists = new LocalLists(client, storage, stateLoader, contents, vault, revisions);

    // Telling those who watch or wait.
    watchers = new ActivityWatchers(clock);
    seals = new SealSubscriptions(stateLoader, runtime.blocking(), afterSafetyInterval);
    var relay = new ClusterActivityRelay(watchers, placement::publish, timer::after, clock);
    logBuffer =
        new LogBuffer(
            storage.logs(), clock, task -> timer.after(LOG_BATCH_TIME, task), watchers::logged);
    activities =
        new LocalActivities(
            client,
            storage,
            stateLoader,
            placement.isShared() ? relay::watch : watchers::watch,
            runtime.callbacks(),
            afterSafetyInterval);
    feed =
        storage
            .journal()
            .map(
                journal ->
                    LocalFeed.of(client, journal, storage.history(), runtime.callbacks(), timer));

    // Running workflows.
    var environments = new CommandEnvironments();
    var scheduleCheck = new ScheduleCheck(functions, contents, installed, runtime.runner());
    var own = new Recorder(Requester.UNNAMED, storage.documents(), clock);
    Function<Recorder, LocalSchedules> schedulesOf =
        recorder ->
            new LocalSchedules(
                client,
                scheduleStore,
                stateLoader,
                contents,
                functions,
                vault,
                workflows,
                clock,
                this::scheduleDue,
                recorder);
    LocalSchedules schedules = schedulesOf.apply(own);
    var rest = new RestAccess(catalog, () -> runtime.restApi().apply(facade, storage.documents()));
    var workflowContexts =
        new WorkflowContextFactory(
            catalog,
            storage.history(),
            contents,
            functions,
            vault,
            secretMarks,
            ids::next,
            installed,
            environments,
            settings.imports(),
            scheduleCheck,
            rest,
            logBuffer);
    var specs =
        new ExecutionSpecFactory(
            workflows,
            stateLoader,
            contents,
            functions,
            vault,
            environments,
            settings.retries(),
            runtime.executionIds(),
            clock);
    planner =
        new PhasePlanner(
            workflows,
            workflowContexts,
            stateLoader,
            contents,
            heap,
            schedules,
            logBuffer,
            new DriftMending(specs, catalog),
            clock);
    var access =
        new DeploymentAccessFactory(
            facade, client, producers, new DependencyRules(catalog), workflows, rest);
    phaseContexts =
        new PhaseContextFactory(
            contents,
            functions,
            vault,
            settings.imports(),
            installed,
            environments,
            workFolders,
            provider,
            storage.documents(),
            access);
    var pendingWork = new PendingWork();
    executions =
        new LocalExecutions(
            client,
            storage,
            stateLoader,
            contents,
            vault,
            specs,
            planner,
            heap,
            environments,
            pendingWork,
            this::catchUp,
            own);

    // What the engine does by itself.
    var refresher =
        new ProxyRefresher(
            client, catalog, stateLoader, contents, producers, specs::refreshSpec, executions);
    recovery =
        new ExecutionRecovery(
            catalog,
            executions,
            refresher,
            pendingWork,
            new RetryScheduler(timer::after),
            settings);
    var scheduleRunner =
        new ScheduleRunner(scheduleStore, catalog, client, executions, clock, timer::after);
    var unsent = new NotificationStore(storage, contents, stateLoader);
    var hooks = new HookRunner(runtime.runner(), installed, rest, settings.retries(), vault);
    notifications =
        storage
            .journal()
            .filter(any -> !simulated)
            .map(any -> new NotificationSender(unsent, vault, hooks, settings, clock));
    leaderTasks =
        new LeaderTasks(
            client,
            storage,
            recovery,
            scheduleRunner,
            unused,
            Optional.of(lists).filter(any -> !simulated),
            notifications,
            placement.isShared(),
            settings,
            timer,
            clock);
    // In a data folder, a purge has removed the working folder itself.
    Runnable removePurgedFolders =
        () -> {
          if (!simulated && storage.folder().isEmpty()) {
            var unusedResult = client.run(workFolders::removePurged);
          }
        };
    events =
        new EventDispatcher(
            watchers,
            relay,
            seals,
            recovery,
            schedules,
            scheduleRunner,
            removePurgedFolders,
            placement,
            task -> timer.after(settings.resendInterval(), task),
            runtime.observer());

    // The rest of the facade, which is made anew for each requester.
    var secretFollowers = new SecretChangeNotifier(catalog, contents, recovery::sealed);
    var webhooks =
        new WebhookRegistry(unsent, vault, settings.notifications().allowedUrls(), clock);
    changing =
        (by, isPerson) -> {
          Recorder recorder = own.as(by);
          LocalSchedules theirSchedules = schedulesOf.apply(recorder);
          LocalExecutions theirExecutions = executions.with(recorder);
          var blueprints =
              new LocalBlueprints(
                  client,
                  catalog,
                  contents,
                  installed,
                  unused,
                  clock,
                  settings.imports(),
                  recorder);
          var plugins =
              new LocalPlugins(
                  client,
                  installed,
                  provider,
                  unused,
                  runtime.runner(),
                  runtime.callbacks(),
                  facade.extensions(),
                  recorder);
          var secrets =
              new LocalSecrets(
                  client, storage, vault, secretFollowers, secretUsage, rest, recorder, isPerson);
          var creator =
              new DeploymentCreator(
                  client,
                  catalog,
                  stateLoader,
                  contents,
                  functions,
                  vault,
                  heap,
                  ids,
                  blueprints,
                  theirSchedules,
                  installed,
                  unused,
                  simulated ? () -> {} : workFolders::beforeCreation,
                  recorder);
          var updates =
              new LocalUpdates(
                  client,
                  stateLoader,
                  contents,
                  functions,
                  vault,
                  secretMarks,
                  heap,
                  scheduleCheck,
                  blueprints,
                  theirSchedules,
                  specs,
                  theirExecutions);
          var edits = new LocalEdits(contents, functions, vault, theirExecutions);
          var deployments =
              new LocalDeployments(
                  client,
                  storage,
                  stateLoader,
                  contents,
                  functions,
                  vault,
                  workFolders,
                  unused,
                  creator,
                  updates,
                  edits,
                  secrets,
                  lists,
                  revisions,
                  unsent,
                  recorder);
          return new ChangingServices(
              blueprints,
              deployments,
              theirExecutions,
              theirSchedules,
              plugins,
              secrets,
              new LocalWebhooks(client, webhooks, recorder));
        };
  }

  /** Called when the first change needs actors, long after the constructor. It may block. */
  private BiConsumer<String, DeploymentCommand> startRegion() {
    storage.claim(runtime.placement().isShared());
    JournalPlugin journal = storage.journalFor(runtime.actors().system());
    EngineSettings settings = runtime.settings();
    var instances =
        new InstanceActorFactory(
            journal,
            runtime.clock(),
            runtime.runner(),
            runtime.limiter(),
            runtime.shutdown(),
            logBuffer,
            seals,
            runtime.observer()::instance);
    var drivers =
        new ExecutionDriverFactory(
            instances,
            planner,
            phaseContexts,
            new ChildExecutionRunner(executions, client, storage.catalog()),
            stateLoader,
            contents,
            runtime.heap(),
            watchers,
            runtime.blocking(),
            runtime.callbacks(),
            new SegmentDispatcher.Delays(
                settings.resendInterval(),
                settings.longestResendInterval(),
                settings.failureGrace()));
    DeploymentActor.Factory factory =
        (id, region) -> {
          var state =
              CompletableFuture.supplyAsync(() -> stateLoader.deploymentOf(id), runtime.blocking());
          return DeploymentActor.create(
              id, state, region, journal, runtime.clock(), drivers, events);
        };
    return runtime.placement().host(factory);
  }

  // These two are needed by classes that are made before the ones that answer them.

  private void scheduleDue(Instant time) {
    events.scheduleDue(time);
  }

  private CompletionStage<Void> catchUp() {
    return recovery.catchUp();
  }
}
