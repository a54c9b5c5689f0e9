package dev.orrery.engine.composition;

import dev.orrery.api.Dependency;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Catalog;
import java.util.List;
import java.util.function.Consumer;

/**
 * Has held values follow the secrets that they come from. Every call may block.
 *
 * @param checkProxies has the notices about a deployment checked
 */
public record SecretChangeNotifier(
    Catalog catalog, ContentStore contents, Consumer<String> checkProxies) {
  /** Stores a secret's new value by running the change. */
  public void around(String secret, Runnable change) {

    List<String> producers =
        catalog.dependencies().stream()
            .map(Dependency::producerId)
            .distinct()
            .filter(id -> mayRead(id, secret))
            .toList();
    // Before, in case of a crash; and after, in case those were checked too early.
    producers.forEach(catalog::leaveNotices);
    change.run();
    producers.forEach(catalog::leaveNotices);
    producers.forEach(checkProxies);
  }

  private boolean mayRead(String deploymentId, String secret) {
    return catalog
        .summary(deploymentId)
        .map(found -> contents.layout(found.topology()).topology())
        .filter(topology -> OutsideReads.mayReadSecret(topology, secret))
        .isPresent();
  }
}
