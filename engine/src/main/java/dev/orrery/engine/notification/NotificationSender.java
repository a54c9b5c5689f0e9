package dev.orrery.engine.notification;

import dev.orrery.api.Refusal;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.NotificationSettings;
import dev.orrery.engine.store.vault.Vault;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a {@link DeliveryLoop} going for each receiver, while this engine leads. */
public final class NotificationSender implements AutoCloseable {
  /** How often the leader calls {@link #look}. */
  public static final Duration INTERVAL = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(NotificationSender.class);
  private static final int LOOKS_PER_RELEASE = 25;

  /** Longer than a hook's process takes to go from SIGTERM to SIGKILL. */
  private static final long SECONDS_TO_STOP = 10;

  private final NotificationStore store;
  private final Vault vault;
  private final HookRunner hooks;
  private final NotificationSettings settings;
  private final InstantSource clock;
  private final WebPoster poster;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> new Thread(task, "orrery-notification"));
  private final AtomicBoolean looking = new AtomicBoolean();
  private final Map<String, DeliveryLoop> loops = new HashMap<>();
  private volatile boolean leading;
  private long looks;
  private String lastProblem = "";

  public NotificationSender(
      NotificationStore store,
      Vault vault,
      HookRunner hooks,
      EngineSettings all,
      InstantSource clock) {
    this.store = store;
    this.vault = vault;
    this.hooks = hooks;
    this.settings = all.notifications();
    this.clock = clock;
    poster = new WebPoster(all.imports().network(), settings.timeout());
  }

  /** Hooks and traces that are new begin here, before this engine has done anything. */
  public void start() {
    leading = true;
    try {
      configuredIds().forEach(this::progressOf);
      if (settings.hooksFile().isPresent()) {
        var unused = HooksFile.read(settings.hooksFile().get());
      }
    } catch (IOException | Refusal e) {
      LOG.warn("Notifications will wait: {}", e.getMessage());
    }
  }

  public synchronized void stop() {
    leading = false;
    loops.values().forEach(DeliveryLoop::stop);
    loops.clear();
  }

  /** Finds new receivers and new events. Polling sees what any node has written. It may block. */
  public void look() {
    if (leading && !looking.getAndSet(true)) {
      try {
        if (looks++ % LOOKS_PER_RELEASE == 0) {
          forgetUnconfigured();
          store.releaseHeld();
        }
        Map<String, Supplier<DeliveryLoop>> wanted = wanted();
        wake(wanted, wanted.isEmpty() ? 0 : store.journal().safePosition());
        lastProblem = "";
      } catch (RuntimeException e) {
        // Whoever waits for the storage says that it is away.
        boolean away =
            e instanceof Refusal refusal && refusal.reason() == Refusal.Reason.UNAVAILABLE;
        if (!away && !lastProblem.equals(e.toString())) {
          lastProblem = e.toString();
          LOG.warn("No notification can be sent", e);
        }
      } finally {
        looking.set(false);
      }
    }
  }

  private Map<String, Supplier<DeliveryLoop>> wanted() {
    Map<String, Supplier<DeliveryLoop>> wanted = new HashMap<>();
    store.webhooks.all().forEach(each -> wanted.put(each.key(), () -> loopOf(each)));
    settings
        .hooksFile()
        .ifPresent(
            file ->
                addConfigured(
                    wanted,
                    NotificationStore.HOOKS,
                    "the hooks",
                    () ->
                        new HookReceiver(
                            file, settings.hookTimeout(), store.newReader(), hooks, threads)));
    settings
        .collector()
        .ifPresent(
            collector ->
                addConfigured(
                    wanted,
                    NotificationStore.TRACES,
                    "the collector of traces",
                    () -> new TraceReceiver(collector, store, poster)));
    return wanted;
  }

  private synchronized void wake(Map<String, Supplier<DeliveryLoop>> wanted, long safe) {
    if (leading) {
      for (String gone : loops.keySet().stream().filter(key -> !wanted.containsKey(key)).toList()) {
        Objects.requireNonNull(loops.remove(gone)).stop();
      }
      wanted.forEach(
          (key, loop) -> loops.computeIfAbsent(key, any -> loop.get()).wake(safe, threads));
    }
  }

  private DeliveryLoop loopOf(StoredWebhook webhook) {
    Predicate<StoredWebhook> isSame = stored -> stored.key().equals(webhook.key());
    return new DeliveryLoop(
        "the webhook " + webhook.id(),
        () ->
            new WebhookReceiver(
                webhook, store.newReader(), vault, settings.allowedUrls(), poster, clock),
        webhook.progress(),
        next ->
            store
                .webhooks
                .change(webhook.id(), was -> isSame.test(was) ? was.with(next) : was)
                .filter(isSame)
                .isPresent(),
        settings,
        clock);
  }

  private void addConfigured(
      Map<String, Supplier<DeliveryLoop>> wanted,
      String id,
      String name,
      Supplier<Receiver> receivers) {
    DeliveryProgress from = progressOf(id);
    Predicate<DeliveryProgress> save =
        next -> {
          var unused =
              store.configured.change(
                  id,
                  was -> new NotificationStore.Configured(id, next.unlessBehind(was.progress())));
          return true;
        };
    wanted.put(id, () -> new DeliveryLoop(name, receivers, from, save, settings, clock));
  }

  private DeliveryProgress progressOf(String id) {
    return store
        .configured
        .get(id)
        .map(NotificationStore.Configured::progress)
        .orElseGet(
            () -> {
              DeliveryProgress now = DeliveryProgress.from(store.journal().safePosition());
              store.configured.add(new NotificationStore.Configured(id, now));
              return now;
            });
  }

  private List<String> configuredIds() {
    return Stream.of(
            settings.hooksFile().map(any -> NotificationStore.HOOKS),
            settings.collector().map(any -> NotificationStore.TRACES))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Hooks that are switched on again must not be called for all that happened meanwhile. */
  private void forgetUnconfigured() {
    store.configured.all().stream()
        .map(NotificationStore.Configured::id)
        .filter(id -> !configuredIds().contains(id))
        .forEach(store.configured::remove);
  }

  @Override
  public void close() {
    stop();
    threads.shutdownNow();
    try {
      if (!threads.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        LOG.warn("A notification did not end when it was interrupted");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    poster.close();
  }
}
