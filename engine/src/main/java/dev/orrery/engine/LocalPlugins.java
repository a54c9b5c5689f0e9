package dev.orrery.engine;

import dev.orrery.api.PluginInfo;
import dev.orrery.api.Plugins;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.archive.UnusedContent;
import dev.orrery.engine.plugin.Supplies;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Runs the plugins' shelf and context off the callers' threads. */
record LocalPlugins(
    Switchboard switchboard, Supplies supplies, UnusedContent unused, InstantSource clock)
    implements Plugins {
  @Override
  public CompletionStage<PluginInfo> install(PluginArchive archive, String requestedBy) {
    return switchboard.call(
        () ->
            unused.changing(
                () ->
                    supplies
                        .shelf()
                        .install(archive, requestedBy, clock.instant(), unused::releaseFiles)));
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
