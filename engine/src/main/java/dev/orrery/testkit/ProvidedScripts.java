package dev.orrery.testkit;

import com.typesafe.config.Config;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.spi.plugin.PluginProvider;
import dev.orrery.spi.workflow.ScriptHost;
import dev.orrery.spi.workflow.ScriptWorkflow;
import dev.orrery.spi.workflow.WorkflowScripts;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The class path's runners of workflows' scripts. They are looked for when one is first needed. */
final class ProvidedScripts implements WorkflowScripts {
  private final Config settings;
  private @Nullable List<WorkflowScripts> found;

  ProvidedScripts(Config settings) {
    this.settings = settings;
  }

  @Override
  public Optional<ScriptWorkflow> workflow(String plugin, String task, ScriptHost host) {
    if (found == null) {
      Config all = EngineSettings.withDefaults(settings);
      found =
          ServiceLoader.load(PluginProvider.class).stream()
              .flatMap(provider -> provider.get().workflowScripts(all).stream())
              .toList();
    }
    return found.stream().flatMap(each -> each.workflow(plugin, task, host).stream()).findFirst();
  }

  @Override
  public void close() {
    if (found != null) {
      found.forEach(WorkflowScripts::close);
    }
  }
}
