package dev.orrery.engine.notification;

import dev.orrery.api.Refusal;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.Register;
import dev.orrery.spi.storage.Storage;
import java.util.ArrayList;
import java.util.List;

/** What is stored about receivers, and the way to what they wait for. Every call may block. */
public final class NotificationStore {
  static final String HOOKS = "hooks";
  static final String TRACES = "traces";

  /** The progress of a receiver that the settings name. */
  record Configured(String id, DeliveryProgress progress) {}

  final Register<StoredWebhook> webhooks;
  final Register<Configured> configured;
  private final HeldNotifications held;
  private final Storage storage;
  private final ContentStore contents;
  private final StateLoader stateLoader;

  public NotificationStore(Storage storage, ContentStore contents, StateLoader stateLoader) {
    this.stateLoader = stateLoader;
    this.storage = storage;
    this.contents = contents;
    webhooks =
        new Register<>(storage.documents(), "webhook", StoredWebhook.class, StoredWebhook::id);
    configured =
        new Register<>(storage.documents(), "delivery-progress", Configured.class, Configured::id);
    held = new HeldNotifications(storage.documents());
  }

  Journal journal() {
    return storage
        .journal()
        .orElseThrow(
            () ->
                Refusal.unsupported(
                    "this storage cannot be read as a whole, so it has no webhooks"));
  }

  History history() {
    return storage.history();
  }

  DeploymentStates newStates() {
    return new DeploymentStates(storage.history(), contents, stateLoader);
  }

  NotificationReader newReader() {
    return new NotificationReader(journal(), newStates(), held);
  }

  /** Stores a deployment's unsent notifications, before its events up to a position are removed. */
  public void hold(String deploymentId, long upTo) {
    List<StoredWebhook> all = webhooks.all();
    long hooks = positionOfHooks();
    long earliest = earliest(all, hooks);
    if (earliest >= upTo) {
      return;
    }
    DeploymentStates states = newStates();
    List<Notification> unsent = new ArrayList<>();
    history()
        .readStream(
            StreamNames.ofDeployment(deploymentId),
            0,
            row -> {
              if (row.position() > earliest && row.position() <= upTo) {
                states
                    .at(row)
                    .flatMap(Notification::of)
                    .filter(
                        it ->
                            it.position() > hooks
                                || all.stream()
                                    .anyMatch(
                                        each ->
                                            it.position() > each.progress().position()
                                                && each.wants(it)))
                    .ifPresent(unsent::add);
              }
            });
    held.add(unsent);
  }

  /** Drops the held notifications that nobody waits for. */
  void releaseHeld() {
    held.release(() -> earliest(webhooks.all(), positionOfHooks()));
  }

  private long positionOfHooks() {
    return configured.get(HOOKS).map(each -> each.progress().position()).orElse(Long.MAX_VALUE);
  }

  private static long earliest(List<StoredWebhook> all, long hooks) {
    return all.stream().mapToLong(each -> each.progress().position()).reduce(hooks, Math::min);
  }
}
