package dev.orrery.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Activities;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cluster;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.api.Executions;
import dev.orrery.api.Extensions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.api.feed.Feed;
import dev.orrery.api.list.Lists;
import dev.orrery.api.notification.ExecutionObserver;
import dev.orrery.api.notification.Webhooks;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.notification.NotificationSender;
import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.service.ChangingServices;
import dev.orrery.engine.service.StorageMonitor;
import dev.orrery.engine.service.UserFacade;
import dev.orrery.engine.store.vault.MasterKeySource;
import dev.orrery.spi.storage.Storage;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;

/** The engine in this JVM: one store's services on a runtime, from their start to their close. */
public final class Engine implements Orrery {

  private final EngineRuntime runtime;
  private final Storage storage;
  private final Extensions extensions;
  private final Config config;
  private final Runnable release;
  private final StoreServices services;
  private final StorageMonitor storageMonitor;
  private final ChangingServices changing;
  private final boolean forPeople;
  private final AtomicBoolean closing;

  /**
   * Makes an engine. Only a node of a cluster, or an autonomous engine, starts anything yet.
   *
   * @param release frees the storage and the threads, last of all when the engine closes
   */
  public static Orrery start(
      EngineRuntime runtime, Storage storage, MasterKeySource masterKey, Runnable release) {
    return start(runtime, storage, masterKey, Extensions.NONE, ConfigFactory.empty(), release);
  }

  /**
   * The same, for a runtime whose plugins and workflows include these, made from these settings.
   */
  public static Orrery start(
      EngineRuntime runtime,
      Storage storage,
      MasterKeySource masterKey,
      Extensions extensions,
      Config config,
      Runnable release) {
    Engine engine = new Engine(runtime, storage, masterKey, extensions, config, release);
    try {
      engine.begin();
      return UserFacade.of(new Engine(engine, Requester.UNNAMED, true));
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private Engine(
      EngineRuntime runtime,
      Storage storage,
      MasterKeySource masterKey,
      Extensions extensions,
      Config config,
      Runnable release) {
    this.extensions = extensions;
    this.config = config;
    this.runtime = runtime;
    this.storage = storage;
    this.release = release;
    services = new StoreServices(runtime, storage, masterKey, this);
    storageMonitor =
        new StorageMonitor(runtime.placement(), services.watchers, runtime.callbacks(), this::halt);
    changing = services.changing.of(Requester.UNNAMED, false);
    forPeople = false;
    closing = new AtomicBoolean();
  }

  /** A view of the same engine. */
  private Engine(Engine whole, Requester by, boolean forPeople) {
    runtime = whole.runtime;
    storage = whole.storage;
    extensions = whole.extensions;
    config = whole.config;
    release = whole.release;
    services = whole.services;
    storageMonitor = whole.storageMonitor;
    closing = whole.closing;
    changing = services.changing.of(by, forPeople);
    this.forPeople = forPeople;
  }

  @Override
  public Orrery as(Requester requester) {
    return new Engine(this, requester, forPeople);
  }

  private void begin() {
    storage.listen(storageMonitor);
    if (runtime.placement().isShared()) {
      storage.claim(true);
      services.vault.requireMasterKey();
      services.client.warmUp().toCompletableFuture().join();
    }
    services.events.removePurgedFolders().run();
    runtime.placement().begin(new ClusterListener());
  }

  private final class ClusterListener implements Placement.Listener {
    @Override
    public void lead(boolean leading) {
      services.leaderTasks.lead(leading);
    }

    @Override
    public void nodeLost() {
      services.client.driveAllAgain();
      services.leaderTasks.sweep();
    }

    @Override
    public void receive(ClusterNotification notification) {
      services.events.receive(notification);
    }

    @Override
    public void stopOperations() {
      runtime.shutdown().interruptAll();
    }

    @Override
    public void halt() {
      close(false);
    }
  }

  private void halt(Refusal why) {
    services.client.close(why);
    close(false);
  }

  @Override
  public Cluster cluster() {
    return storageMonitor;
  }

  @Override
  public Extensions extensions() {
    return extensions;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public Blueprints blueprints() {
    return changing.blueprints();
  }

  @Override
  public Deployments deployments() {
    return changing.deployments();
  }

  @Override
  public Executions executions() {
    return changing.executions();
  }

  @Override
  public Schedules schedules() {
    return changing.schedules();
  }

  @Override
  public Plugins plugins() {
    return changing.plugins();
  }

  @Override
  public Secrets secrets() {
    return changing.secrets();
  }

  @Override
  public Webhooks webhooks() {
    return changing.webhooks();
  }

  @Override
  public Activities.Watch observe(ExecutionObserver observer) {
    return services.watchers.observe(observer);
  }

  @Override
  public Lists lists() {
    return services.lists;
  }

  @Override
  public Activities activities() {
    return services.activities;
  }

  @Override
  public Feed feed() {
    return services.feed.orElseThrow(() -> lacksJournal("it has no feed"));
  }

  @Override
  public CompletionStage<StoreVerification> verifyAll(Optional<Digest> expected) {
    return services.client.call(
        () ->
            StoreVerification.of(
                storage
                    .journal()
                    .orElseThrow(() -> lacksJournal("verify each deployment by itself")),
                storage.history(),
                storage.blobs(),
                expected));
  }

  private static Refusal lacksJournal(String consequence) {
    return Refusal.unsupported("this storage cannot be read as a whole, so " + consequence);
  }

  @Override
  public CompletionStage<Audit> audit(String deploymentId) {

    return services.client.call(
        () ->
            JournalAudit.of(storage.history(), storage.blobs(), deploymentId)
                .masking(services.vault.of(deploymentId)));
  }

  @Override
  public CompletionStage<Void> warmUp() {
    return services.client.warmUp();
  }

  @Override
  public void close() {
    close(!runtime.runner().simulates());
  }

  /** A node that has been replaced stores nothing more, and a simulation has no thread to wait. */
  private void close(boolean orderly) {
    synchronized (closing) {
      if (!closing.getAndSet(true)) {
        runtime.placement().leave();
        services.client.close(DeploymentClient.closed());
        if (orderly) {
          runtime.shutdown().interruptAll();
        }
        // Actors first: an operation that closing interrupts must not be journaled as failed.
        runtime.actors().close();
        services.notifications.ifPresent(NotificationSender::close);
        runtime.runner().close();
        services.logBuffer.flush();
        release.run();
      }
    }
  }
}
