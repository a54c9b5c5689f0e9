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
import dev.orrery.engine.activity.Relay;
import dev.orrery.engine.activity.Watchers;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.archive.InstanceIds;
import dev.orrery.engine.archive.UnusedContent;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.composition.Dependencies;
import dev.orrery.engine.composition.Feeds;
import dev.orrery.engine.composition.Neighbours;
import dev.orrery.engine.composition.Offspring;
import dev.orrery.engine.composition.Producers;
import dev.orrery.engine.composition.SecretFollowers;
import dev.orrery.engine.deployment.DeploymentActor;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.execution.ExecutionDriver;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.execution.Planner;
import dev.orrery.engine.execution.ScheduleAdoption;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.instance.Shutdown;
import dev.orrery.engine.instance.Workshop;
import dev.orrery.engine.operation.LogBook;
import dev.orrery.engine.operation.Slots;
import dev.orrery.engine.plugin.Supplies;
import dev.orrery.engine.plugin.WorkFolders;
import dev.orrery.engine.replay.Replays;
import dev.orrery.engine.replay.SnapshotShelf;
import dev.orrery.engine.schedule.Timekeeper;
import dev.orrery.engine.schedule.Timetable;
import dev.orrery.engine.vault.Vault;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.Storage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The engine in this JVM. */
public final class Engine implements Orrery {

  private static final Duration LOG_BATCH_TIME = Duration.ofMillis(250);

  private final Parts parts;
  private final Runnable release;
  private final LogBook logBook;
  private final Switchboard switchboard;
  private final LocalBlueprints blueprints;
  private final Deployments deployments;
  private final LocalExecutions executions;
  private final Activities activities;
  private final Secrets secrets;
  private final Plugins plugins;
  private final Vault vault;
  private final WorkFolders workFolders;
  private final Feeds feeds;
  private final Relay relay;
  private final Sweeper sweeper;
  private final StorageWatch storageWatch;
  private final Shutdown shutdown = new Shutdown();
  private boolean closing;
  private final LocalSchedules schedules;

  /**
   * Puts the parts together. Only a node of a cluster, or an autonomous engine, starts anything
   * yet.
   *
   * @param release frees the storage and the threads, last of all when the engine closes
   */
  public static Engine start(Parts parts, Runnable release) {
    Engine engine = new Engine(parts, release);
    try {
      engine.begin();
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private Engine(Parts parts, Runnable release) {
    this.parts = parts;
    this.release = release;
    Storage storage = parts.storage();
    Archive archive = new Archive(storage.blobs());
    InstanceIds ids = new InstanceIds(storage);
    Replays replays =
        new Replays(
            storage.history(),
            archive,
            new SnapshotShelf(storage.snapshots(), parts.blocking(), parts.eventsPerSnapshot()));
    boolean simulated = parts.runner().simulates();
    vault =
        new Vault(storage.safe(), parts.masterKey(), parts.settings().credentialNames(), simulated);
    Supplies supplies = Supplies.in(storage, archive, vault, parts.settings().providerContext());
    workFolders = supplies.workFolders();
    World world =
        new World(
            storage.catalog(),
            replays,
            archive,
            vault,
            supplies,
            parts.settings().imports(),
            simulated);
    Watchers watchers = new Watchers();
    feeds =
        new Feeds(
            replays,
            parts.blocking(),
            task -> parts.later(parts.settings().safetyInterval(), task));
    relay = new Relay(watchers, parts.placement()::spread, parts::later, parts.clock());
    logBook =
        new LogBook(
            storage.logs(),
            parts.clock(),
            task -> parts.later(LOG_BATCH_TIME, task),
            watchers::logged);
    HeapBudget heap = new HeapBudget(parts.settings().executionMemory());
    Planner planner =
        new Planner(
            parts.workflows(),
            heap,
            new Planner.Shelves(world, storage.history(), ids, logBook),
            parts.runner(),
            this::scheduleAdoption);
    switchboard = new Switchboard(parts, () -> office(world, planner, heap, watchers));
    UnusedContent unused =
        new UnusedContent(
            storage, supplies.shelf()::filesInUse, switchboard::hasOpenRequests, parts.clock());
    blueprints =
        new LocalBlueprints(switchboard, world, unused, parts.clock(), parts.settings().imports());
    plugins = new LocalPlugins(switchboard, supplies, unused, parts);

    executions = new LocalExecutions(switchboard, parts, world, planner, heap);
    Timetable timetable = new Timetable(storage.documents(), parts.clock());
    Timekeeper timekeeper =
        new Timekeeper(
            timetable, storage.catalog(), switchboard, executions, parts.clock(), parts::later);
    schedules = new LocalSchedules(switchboard, parts, world, timetable, timekeeper);
    LocalUpdates updates =
        new LocalUpdates(switchboard, world, planner, blueprints, executions, schedules);
    deployments =
        new LocalDeployments(
            switchboard,
            storage,
            world,
            heap,
            ids,
            blueprints,
            unused,
            updates,
            new LocalEdits(world, executions),
            schedules);
    secrets =
        new LocalSecrets(
            switchboard,
            storage,
            vault,
            new SecretFollowers(world, executions.caretaker()::sealed),
            parts.clock());
    activities =
        new LocalActivities(
            switchboard,
            storage,
            replays,
            parts.placement().isShared() ? relay::watch : watchers::watch,
            parts);
    sweeper = new Sweeper(parts, switchboard, executions.caretaker(), timekeeper, unused);
    storageWatch = new StorageWatch(parts, watchers, this::halt);
  }

  private ScheduleAdoption scheduleAdoption() {
    return schedules;
  }

  /** Called when the first change needs actors, long after the constructor. */
  private DeploymentActor.Office office(
      World world, Planner planner, HeapBudget heap, Watchers watchers) {
    Replays replays = world.replays();
    EngineSettings settings = parts.settings();
    Catalog catalog = parts.storage().catalog();
    JournalPlugin journal = parts.storage().journalFor(parts.actors().system());

    Workshop workshop =
        new Workshop(
            journal,
            parts.clock(),
            parts.runner(),
            new Slots(settings.concurrency()),
            shutdown,
            logBook,
            feeds,
            parts.probe()::instance);
    ExecutionDriver.Depot depot =
        new ExecutionDriver.Depot(
            workshop,
            replays,
            world.archive(),
            world,
            planner,
            heap,
            watchers,
            new Offspring(executions, switchboard, catalog),
            new Neighbours(
                this,
                switchboard,
                new Producers(world),
                new Dependencies(catalog),
                parts.workflows()),
            parts.blocking(),
            parts.callbacks(),
            settings.resendInterval(),
            settings.longestResendInterval(),
            settings.failureGrace());
    return new DeploymentActor.Office(
        journal,
        id -> CompletableFuture.supplyAsync(() -> replays.deploymentOf(id), parts.blocking()),
        parts.clock(),
        (state, deployment) -> {
          watchers.driving(state.id(), state.latest().orElseThrow().order());
          return ExecutionDriver.create(depot, state, deployment);
        },
        state -> watchers.unwritable(state, parts.clock().instant()),
        (event, after) -> {
          watchers.journaled(event, after);
          parts.probe().deployment(after);
          if (event instanceof DeploymentEvent.DeploymentCreated created) {
            schedules.expectDefaultsOf(created.revision());
          } else if (event instanceof DeploymentEvent.DeploymentPurged purged) {
            // A node does not hear itself, and the request may have come through another.
            removePurgedFolders();
            parts.placement().spread(new Rumour.Purged(purged.at()));
          } else if (event instanceof DeploymentEvent.Sealed) {
            String id = after.id();
            feeds.sealed(id, after.chain().seal());
            parts.placement().spread(new Rumour.Sealed(id, after.chain().seal()));
            executions.caretaker().sealed(id);
          }
        });
  }

  private void begin() {
    parts.storage().listen(storageWatch);
    if (parts.placement().isShared()) {
      parts.storage().claim(true);
      vault.requireMasterKey();
      switchboard.warmUp().toCompletableFuture().join();
    }
    removePurgedFolders();
    parts
        .placement()
        .begin(
            new Placement.Duties() {
              @Override
              public void lead(boolean leading) {
                sweeper.lead(leading);
              }

              @Override
              public void lostANode() {
                switchboard.driveAllAgain();
                sweeper.sweep();
              }

              @Override
              public void hear(Rumour rumour) {
                Engine.this.hear(rumour);
              }

              @Override
              public void cutOff() {
                shutdown.cutOffAll();
              }

              @Override
              public void halt() {
                close(false);
              }
            });
  }

  private void removePurgedFolders() {
    if (!parts.runner().simulates() && parts.storage().folder().isEmpty()) {
      var unused = switchboard.run(workFolders::removePurged);
    }
  }

  private void halt(Refusal why) {
    switchboard.close(why);
    close(false);
  }

  private void hear(Rumour rumour) {
    if (rumour instanceof Rumour.Sealed sealed) {
      feeds.sealed(sealed.deploymentId(), sealed.seal());
    } else if (rumour instanceof Rumour.Due due) {
      schedules.timekeeper().expect(due.time());
    } else if (rumour instanceof Rumour.Purged) {
      removePurgedFolders();
    } else if (rumour instanceof Rumour.Watched watched) {
      relay.hear(watched);
    } else {
      relay.hear((Rumour.Happened) rumour);
    }
  }

  @Override
  public Cluster cluster() {
    return storageWatch;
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
    Storage storage = parts.storage();
    return switchboard.call(
        () -> JournalAudit.of(storage.history(), storage.blobs(), deploymentId));
  }

  @Override
  public CompletionStage<Void> warmUp() {
    return switchboard.warmUp();
  }

  @Override
  public void close() {
    close(!parts.runner().simulates());
  }

  /** A node that has been replaced stores nothing more, and a simulation has no thread to wait. */
  private synchronized void close(boolean orderly) {
    if (!closing) {
      closing = true;
      parts.placement().leave();
      switchboard.close(Switchboard.closed());
      if (orderly) {
        shutdown.cutOffAll();
      }
      // Actors first: an operation that closing interrupts must not be journaled as failed.
      parts.actors().close();
      parts.runner().close();
      logBook.flush();
      release.run();
    }
  }
}
