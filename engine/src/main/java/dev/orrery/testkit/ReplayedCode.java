package dev.orrery.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.ExtensionInfo;
import dev.orrery.api.Extensions;
import dev.orrery.api.PluginInfo;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.engine.operation.PluginRegistry;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.io.File;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;

/** All that was said to a {@link WorkflowReplay}. It is changed only while it is a fresh copy. */
final class ReplayedCode {
  Extensions present = Extensions.NONE;
  Extensions changed = Extensions.NONE;
  List<ExtensionInfo> changedJars = List.of();
  Optional<Bundle> blueprint = Optional.empty();
  Optional<String> executionId = Optional.empty();
  List<PluginInfo> installed = List.of();
  StoredImports uploaded = StoredImports.NONE;
  Config config = ConfigFactory.empty();
  boolean storedScripts;

  ReplayedCode with(Consumer<ReplayedCode> change) {
    ReplayedCode copy = new ReplayedCode();
    copy.present = present;
    copy.changed = changed;
    copy.changedJars = changedJars;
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
    return blueprint.isPresent() || changesJava();
  }

  private boolean changesJava() {
    return !changed.workflows().isEmpty() || !changed.plugins().isEmpty();
  }

  /** Whether the changed code takes the place of this workflow. With no change, all is replayed. */
  boolean has(WorkflowImplementation ran) {
    return !isChanged()
        || (ran.plugin().isEmpty()
            ? changed.workflows().stream().anyMatch(each -> each.name().equals(ran.name()))
            : blueprint.isPresent() || hasPlugin(ran.plugin().get()));
  }

  private boolean hasPlugin(String name) {
    return changed.plugins().stream().anyMatch(each -> each.name().equals(name));
  }

  /** Whether an engine with the changed Java code would be without this workflow. */
  boolean lacks(WorkflowImplementation ran, WorkflowRegistry registry) {
    return changesJava()
        && ran.plugin().map(this::dropsPlugin).orElseGet(() -> registry.lookUp(ran).isEmpty());
  }

  boolean dropsPlugin(String name) {
    return replaced(ExtensionInfo::plugins).contains(name) && !hasPlugin(name);
  }

  /** Names in the present jars that share their file's name, or any other, with a changed jar. */
  private List<String> replaced(Function<ExtensionInfo, List<String>> names) {
    return present.jars().stream()
        .filter(old -> changedJars.stream().anyMatch(jar -> replaces(jar, old)))
        .flatMap(old -> names.apply(old).stream())
        .toList();
  }

  private static boolean replaces(ExtensionInfo jar, ExtensionInfo old) {
    return new File(jar.jar()).getName().equals(new File(old.jar()).getName())
        || !Collections.disjoint(jar.workflows(), old.workflows())
        || !Collections.disjoint(jar.plugins(), old.plugins());
  }

  /**
   * The class path's workflows, then those of the present jars that stay, then the changed ones.
   */
  WorkflowRegistry registry() {
    List<String> plugins = replaced(ExtensionInfo::plugins);
    List<String> workflows = replaced(ExtensionInfo::workflows);
    Extensions all =
        Extensions.NONE
            .with(onClassPath(Plugin.class), onClassPath(Workflow.class))
            .with(
                present.plugins().stream().filter(each -> !plugins.contains(each.name())).toList(),
                present.workflows().stream()
                    .filter(each -> !workflows.contains(each.name()))
                    .toList())
            .with(changed.plugins(), changed.workflows());
    return new WorkflowRegistry(all.workflows(), new PluginRegistry(all.plugins()));
  }

  private static <T> List<T> onClassPath(Class<T> service) {
    return ServiceLoader.load(service).stream().map(ServiceLoader.Provider::get).toList();
  }
}
