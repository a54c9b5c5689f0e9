package dev.orrery.api;

import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The installed Python plugins, the loaded jars, and the context that every plugin is given. */
public interface Plugins {
  /** Stores a plugin beside its other versions. Refused if that version exists with other files. */
  CompletionStage<PluginInfo> install(PluginArchive archive, @RequestedBy String requestedBy);

  /** By name, and then oldest first. */
  CompletionStage<List<PluginInfo>> list();

  /**
   * Refused while a deployment keeps this version, unless forced. Such a deployment then takes
   * whatever fits when it next needs the plugin.
   */
  CompletionStage<Void> delete(String name, String version, boolean force);

  /**
   * Cloudify's provider context, whose key {@code cloudify} is the bootstrap context: the setting
   * {@code orrery.provider-context}, with the stored keys in place of its own. Credentials are
   * {@linkplain Sensitives marked}.
   */
  CompletionStage<Value.Dict> providerContext();

  /** Replaces what is stored. Operations that start from now on see it. */
  CompletionStage<Void> setProviderContext(Value.Dict context);

  /** The jars that the engine has loaded. In a cluster, those of the node that is asked. */
  default CompletionStage<List<ExtensionInfo>> extensions() {
    return CompletableFuture.completedStage(List.of());
  }
}
