package dev.orrery.engine.plugin;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.plugin.Keepsakes;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;

/** All that the engine holds for plugins. */
public record PluginStores(
    InstalledPlugins installed,
    ProviderContext providerContext,
    Documents documents,
    CommandEnvironments environments,
    WorkFolders workFolders) {
  public static PluginStores in(
      Storage storage, ContentStore contents, Vault vault, Value.Dict context) {
    Documents documents = storage.documents();
    return new PluginStores(
        new InstalledPlugins(documents, contents),
        new ProviderContext(documents, vault, context),
        documents,
        new CommandEnvironments(),
        new WorkFolders(storage, Path.of(System.getProperty("user.home"))));
  }

  public Keepsakes keepsakesOf(String deploymentId, String instanceId, int life) {
    return new StoredKeepsakes(StoredKeepsakes.in(documents), deploymentId, instanceId, life);
  }
}
