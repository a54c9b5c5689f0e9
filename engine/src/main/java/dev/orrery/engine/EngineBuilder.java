package dev.orrery.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Extensions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.engine.cluster.ClusterSettings;
import dev.orrery.engine.cluster.ShardedPlacement;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.instance.AttemptShutdown;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.operation.PluginRegistry;
import dev.orrery.engine.operation.PluginRunner;
import dev.orrery.engine.runtime.ActorHost;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.OwnActorSystem;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.runtime.ProvidedActorSystem;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.store.vault.MasterKeyFile;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import dev.orrery.spi.rest.RestApiProvider;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.workflow.Workflow;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** Makes an engine of real parts: the wall clock, threads and plugins. */
public final class EngineBuilder implements Orrery.Builder {
  private static final int STORAGE_THREADS = 8;
  private static final int EVENTS_PER_SNAPSHOT = 500;

  private final List<Plugin> plugins = new ArrayList<>();
  private final List<Workflow> workflows = new ArrayList<>();
  private Config config = ConfigFactory.empty();
  private Optional<Path> keyFile = Optional.empty();
  private @Nullable Storage storage;
  private @Nullable ActorSystem<?> provided;
  private @Nullable Extensions loaded;
  private boolean autonomous = true;

  @Override
  public Orrery.Builder storage(Storage given) {
    storage = given;
    return this;
  }

  @Override
  public Orrery.Builder actorSystem(ActorSystem<?> system) {
    provided = system;
    return this;
  }

  @Override
  public Orrery.Builder autonomous(boolean wanted) {
    autonomous = wanted;
    return this;
  }

  @Override
  public Orrery.Builder config(Config given) {
    config = given;
    return this;
  }

  @Override
  public Orrery.Builder keyFile(Path file) {
    keyFile = Optional.of(file);
    return this;
  }

  @Override
  public Orrery.Builder plugin(Plugin plugin) {
    plugins.add(plugin);
    return this;
  }

  @Override
  public Orrery.Builder workflow(Workflow workflow) {
    workflows.add(workflow);
    return this;
  }

  @Override
  public Orrery.Builder extensions(Extensions given) {
    loaded = given;
    return this;
  }

  @Override
  public Orrery build() {
    if (loaded != null) {
      return buildWith(loaded);
    }
    Extensions own = Extensions.load(EngineSettings.withDefaults(config));
    try {
      return buildWith(own);
    } catch (RuntimeException e) {
      own.close();
      throw e;
    }
  }

  private Orrery buildWith(Extensions jars) {
    Storage store = Objects.requireNonNull(storage, "an engine needs a storage");
    EngineSettings settings = EngineSettings.of(config);
    Config all = EngineSettings.withDefaults(config);
    Optional<ClusterSettings> cluster = ClusterSettings.of(all);
    Config pekko = all.getConfig("orrery.actor-system");
    if (cluster.isPresent() && provided == null) {
      pekko = pekko.withFallback(cluster.get().forOwnSystem(all));
    }
    Extensions extensions = jars.with(plugins, workflows);
    List<Plugin> allPlugins = new ArrayList<>();
    found(PluginProvider.class, List.of()).forEach(each -> allPlugins.addAll(each.plugins(all)));
    allPlugins.addAll(found(Plugin.class, extensions.plugins()));
    PluginRegistry registry = new PluginRegistry(allPlugins);
    ExecutorService blocking = Executors.newFixedThreadPool(STORAGE_THREADS, named("storage"));
    ThreadPoolExecutor callbacks =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            named("callback"),
            (late, closed) -> late.run());
    ActorHost actors =
        provided == null ? new OwnActorSystem(pekko) : new ProvidedActorSystem(provided);
    Placement placement =
        cluster.isPresent()
            ? new ShardedPlacement(actors, cluster.get(), callbacks)
            : new Placement.SingleNode(actors, autonomous);
    EngineRuntime runtime =
        new EngineRuntime(
            settings,
            new WorkflowRegistry(found(Workflow.class, extensions.workflows()), registry),
            (engine, documents) -> restProvider().open(engine, documents, all),
            new PluginRunner(
                registry,
                Executors.newCachedThreadPool(waitingOutOutages(named("operation"), store)),
                placement::awaitMembershipCheck),
            actors,
            placement,
            InstantSource.tick(InstantSource.system(), Duration.ofMillis(1)),
            () -> UUID.randomUUID().toString(),
            blocking,
            callbacks,
            EVENTS_PER_SNAPSHOT,
            new StateObserver() {},
            new ConcurrencyLimiter(settings.concurrency()),
            new HeapBudget(settings.executionMemory()),
            new AttemptShutdown());
    return Engine.start(
        runtime,
        store,
        new MasterKeyFile(keyFile.or(store.safe()::usualKeyFile)),
        extensions,
        config,
        () -> {
          extensions.close();
          finish(blocking);
          store.close();
          // Not waited for: closing may be running on one of them.
          callbacks.shutdown();
        });
  }

  private static RestApiProvider restProvider() {
    return ServiceLoader.load(RestApiProvider.class)
        .findFirst()
        .orElseThrow(
            () -> Refusal.unsupported("the REST client needs orrery-rest on the class path"));
  }

  /** Those on the class path, and then those that were given. */
  private static <T> List<T> found(Class<T> service, List<T> given) {
    return Stream.concat(
            ServiceLoader.load(service).stream().map(ServiceLoader.Provider::get), given.stream())
        .toList();
  }

  private static ThreadFactory named(String job) {
    AtomicInteger count = new AtomicInteger();
    return task -> new Thread(task, "orrery-" + job + "-" + count.incrementAndGet());
  }

  /** An operation that failed because the storage is away would have to run again. */
  private static ThreadFactory waitingOutOutages(ThreadFactory threads, Storage storage) {
    return task -> threads.newThread(() -> storage.runPatiently(task));
  }

  private static void finish(ExecutorService threads) {
    threads.shutdown();
    try {
      if (!threads.awaitTermination(5, TimeUnit.SECONDS)) {
        threads.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
