package dev.orrery.engine.service;

import dev.orrery.api.ExtensionInfo;
import dev.orrery.api.Extensions;
import dev.orrery.api.PluginInfo;
import dev.orrery.api.Plugins;
import dev.orrery.api.audit.Act;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.plugin.PackageMetadata;
import dev.orrery.engine.plugin.ProviderContext;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.spi.storage.Recorder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** Installs and deletes plugins, and keeps the provider context. */
public record LocalPlugins(
    DeploymentClient client,
    InstalledPlugins installed,
    ProviderContext provider,
    UnusedContent unused,
    AttemptRunner runner,
    Executor callbacks,
    Extensions loaded,
    Recorder recorder)
    implements Plugins {
  @Override
  public CompletionStage<PluginInfo> install(PluginArchive archive, String requestedBy) {
    // The package's own code may take long to answer, and must not hold a thread of the storage.
    CompletableFuture<PackageMetadata> identified =
        CompletableFuture.supplyAsync(
            () -> PackageMetadata.of(archive, known -> runner.identify(archive, known)), callbacks);
    return client
        .untilClosed(identified)
        .thenCompose(metadata -> client.call(() -> store(archive, metadata, requestedBy)));
  }

  private PluginInfo store(PluginArchive archive, PackageMetadata metadata, String requestedBy) {
    Recorder author = recorder.named(requestedBy);
    return unused.changing(
        () -> installed.install(archive, metadata, author, unused::releaseFiles));
  }

  @Override
  public CompletionStage<List<PluginInfo>> list() {
    return client.call(installed::all);
  }

  @Override
  public CompletionStage<List<ExtensionInfo>> extensions() {
    return client.call(loaded::jars);
  }

  @Override
  public CompletionStage<Void> delete(String name, String version, boolean force) {
    Act act =
        recorder.act(Act.Subject.PLUGIN, Act.Action.DELETED, InstalledPlugins.idOf(name, version));
    return client.run(
        () -> {
          recorder.once(
              act,
              recording ->
                  unused.changing(
                      () ->
                          installed.delete(name, version, force, recording, unused::releaseFiles)));
          unused.remove();
        });
  }

  @Override
  public CompletionStage<Value.Dict> providerContext() {
    return client.call(provider::get);
  }

  @Override
  public CompletionStage<Void> setProviderContext(Value.Dict context) {
    return client.run(() -> provider.set(context, recorder));
  }
}
