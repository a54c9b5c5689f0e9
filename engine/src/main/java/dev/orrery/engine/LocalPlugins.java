package dev.orrery.engine;

import dev.orrery.api.PluginInfo;
import dev.orrery.api.Plugins;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.archive.UnusedContent;
import dev.orrery.engine.plugin.PackageFacts;
import dev.orrery.engine.plugin.Supplies;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Runs the plugins' shelf and context off the callers' threads. */
record LocalPlugins(Switchboard switchboard, Supplies supplies, UnusedContent unused, Parts parts)
    implements Plugins {
  @Override
  public CompletionStage<PluginInfo> install(PluginArchive archive, String requestedBy) {
    // The package's own code may take long to answer, and must not hold a thread of the storage.
    CompletableFuture<PackageFacts> identified =
        CompletableFuture.supplyAsync(
            () -> PackageFacts.of(archive, known -> parts.runner().identify(archive, known)),
            parts.callbacks());
    return switchboard
        .untilClosed(identified)
        .thenCompose(facts -> switchboard.call(() -> store(archive, facts, requestedBy)));
  }

  private PluginInfo store(PluginArchive archive, PackageFacts facts, String requestedBy) {
    Instant now = parts.clock().instant();
    return unused.changing(
        () -> supplies.shelf().install(archive, facts, requestedBy, now, unused::releaseFiles));
  }

  @Override
  public CompletionStage<List<PluginInfo>> list() {
    return switchboard.call(supplies.shelf()::all);
  }

  @Override
  public CompletionStage<Void> delete(String name, String version, boolean force) {
    return switchboard.run(
        () -> {
          unused.changing(
              () -> supplies.shelf().delete(name, version, force, unused::releaseFiles));
          unused.remove();
        });
  }

  @Override
  public CompletionStage<Value.Dict> providerContext() {
    return switchboard.call(supplies.providerContext()::get);
  }

  @Override
  public CompletionStage<Void> setProviderContext(Value.Dict context) {
    return switchboard.run(() -> supplies.providerContext().set(context));
  }
}
