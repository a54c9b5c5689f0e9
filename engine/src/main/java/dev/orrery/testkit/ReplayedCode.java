package dev.orrery.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Extensions;
import dev.orrery.api.PluginInfo;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.operation.PluginRegistry;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** All that was said to a {@link WorkflowReplay}. It is changed only while it is a fresh copy. */
final class ReplayedCode {
  Extensions present = Extensions.NONE;
  Extensions changed = Extensions.NONE;
  Optional<Bundle> blueprint = Optional.empty();
  Optional<String> executionId = Optional.empty();
  List<PluginInfo> installed = List.of();
  StoredImports uploaded = StoredImports.NONE;
  Config config = ConfigFactory.empty();
  boolean storedScripts = true;

  ReplayedCode with(Consumer<ReplayedCode> change) {
    ReplayedCode copy = new ReplayedCode();
    copy.present = present;
    copy.changed = changed;
    copy.blueprint = blueprint;
    copy.executionId = executionId;
    copy.installed = installed;
    copy.uploaded = uploaded;
    copy.config = config;
    copy.storedScripts = storedScripts;
    change.accept(copy);
    return copy;
  }

  boolean isChanged() {
    return blueprint.isPresent() || !changed.workflows().isEmpty() || !changed.plugins().isEmpty();
  }

  /**
   * Whether an execution is to be replayed: the one that is named, or those of the changed code.
   */
  boolean concerns(ExecutionSpec spec) {
    if (executionId.isPresent()) {
      return executionId.get().equals(spec.executionId());
    }
    WorkflowImplementation ran = spec.implementation();
    return !isChanged()
        || (ran.plugin().isEmpty()
            ? changed.workflows().stream().anyMatch(each -> each.name().equals(ran.name()))
            : blueprint.isPresent()
                || changed.plugins().stream()
                    .anyMatch(each -> each.name().equals(ran.plugin().get())));
  }

  /** The class path's workflows, then the present ones, then the changed ones. */
  WorkflowRegistry registry() {
    Extensions all =
        Extensions.NONE
            .with(onClassPath(Plugin.class), onClassPath(Workflow.class))
            .with(present.plugins(), present.workflows())
            .with(changed.plugins(), changed.workflows());
    return new WorkflowRegistry(all.workflows(), new PluginRegistry(all.plugins()));
  }

  private static <T> List<T> onClassPath(Class<T> service) {
    return ServiceLoader.load(service).stream().map(ServiceLoader.Provider::get).toList();
  }
}
