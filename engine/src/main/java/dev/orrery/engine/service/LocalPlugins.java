package dev.orrery.engine.service;

import dev.orrery.api.PluginInfo;
import dev.orrery.api.Plugins;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.plugin.PackageMetadata;
import dev.orrery.engine.plugin.PluginStores;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.runtime.EngineResources;
import dev.orrery.engine.store.content.UnusedContent;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Runs the plugins' shelf and context off the callers' threads. */
public record LocalPlugins(
    DeploymentClient client,
    PluginStores pluginStores,
    UnusedContent unused,
    EngineResources resources)
    implements Plugins {
  @Override
  public CompletionStage<PluginInfo> install(PluginArchive archive, String requestedBy) {
    // The package's own code may take long to answer, and must not hold a thread of the storage.
    CompletableFuture<PackageMetadata> identified =
        CompletableFuture.supplyAsync(
            () -> PackageMetadata.of(archive, known -> resources.runner().identify(archive, known)),
            resources.callbacks());
    return client
        .untilClosed(identified)
        .thenCompose(facts -> client.call(() -> store(archive, facts, requestedBy)));
  }

  private PluginInfo store(PluginArchive archive, PackageMetadata facts, String requestedBy) {
    Instant now = resources.clock().instant();
    return unused.changing(
        () ->
            pluginStores
                .installed()
                .install(archive, facts, requestedBy, now, unused::releaseFiles));
  }

  @Override
  public CompletionStage<List<PluginInfo>> list() {
    return client.call(pluginStores.installed()::all);
  }

  @Override
  public CompletionStage<Void> delete(String name, String version, boolean force) {
    return client.run(
        () -> {
          unused.changing(
              () -> pluginStores.installed().delete(name, version, force, unused::releaseFiles));
          unused.remove();
        });
  }

  @Override
  public CompletionStage<Value.Dict> providerContext() {
    return client.call(pluginStores.providerContext()::get);
  }

  @Override
  public CompletionStage<Void> setProviderContext(Value.Dict context) {
    return client.run(() -> pluginStores.providerContext().set(context));
  }
}
