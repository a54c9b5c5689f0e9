package dev.orrery.engine.operation;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.spi.plugin.HookCall;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.PackageIdentity;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** An engine's plugins, and which of them serves a task. */
public final class PluginRegistry {
  private final Map<String, Plugin> byName = new TreeMap<>();
  private final Optional<Plugin> interpreter;
  private final List<Plugin> all;

  /** Of two with one name, the later counts. */
  public PluginRegistry(List<Plugin> plugins) {
    all = List.copyOf(plugins);
    interpreter = all.stream().filter(Plugin::runsPluginCode).reduce((earlier, later) -> later);
    all.stream()
        .filter(each -> !each.runsPluginCode())
        .forEach(each -> byName.put(each.name(), each));
  }

  /** The plugin of that name, unless it lacks the task and there is code that may have it. */
  Optional<Plugin> serving(ResolvedOperation operation, BooleanSupplier hasCode) {
    Optional<Plugin> named = Optional.ofNullable(byName.get(operation.pluginName()));
    return named
        .filter(plugin -> plugin.refusal(operation.mapping().task()).isEmpty())
        .or(() -> interpreter.filter(any -> hasCode.getAsBoolean()))
        .or(() -> named);
  }

  boolean lacks(String plugin, BooleanSupplier hasCode) {
    return !byName.containsKey(InstalledPlugins.ownName(plugin))
        && (interpreter.isEmpty() || !hasCode.getAsBoolean());
  }

  void prepare(Invocation call) throws IOException {
    for (String declared : call.declaredPlugins().keySet()) {
      Plugin plugin = byName.get(InstalledPlugins.ownName(declared));
      if (plugin != null) {
        plugin.prepare(call);
      }
    }
  }

  PackageIdentity identify(PluginArchive code, PackageIdentity known) {
    try {
      return interpreter.isEmpty()
          ? PackageIdentity.UNSTATED
          : interpreter.get().identify(code, known);
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          "cannot learn the plugin's name and version: " + e.getMessage(),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the plugin's installation was stopped");
    }
  }

  Optional<String> callHook(HookCall call) throws IOException, InterruptedException {
    return interpreter.isPresent()
        ? interpreter.get().callHook(call)
        : Optional.of("hooks need orrery-plugins on the class path");
  }

  /** That of the plugin of that name, or else of the code that is installed under the name. */
  public Optional<Workflow> workflow(String plugin, String task) {
    return Optional.ofNullable(byName.get(plugin))
        .flatMap(named -> named.workflow(task))
        .or(() -> interpreter.flatMap(any -> any.workflow(task)));
  }

  void close() {
    all.forEach(Plugin::close);
  }
}
