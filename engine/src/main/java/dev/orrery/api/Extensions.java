package dev.orrery.api;

import com.typesafe.config.Config;
import dev.orrery.engine.extension.ExtensionJar;
import dev.orrery.engine.extension.ExtensionLoader;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Users' own plugins and workflows, and the jars that they came from. */
public final class Extensions implements AutoCloseable {
  public static final Extensions NONE = new Extensions(List.of(), List.of(), List.of());

  private final List<ExtensionJar> jars;
  private final List<Plugin> plugins;
  private final List<Workflow> workflows;

  private Extensions(List<ExtensionJar> jars, List<Plugin> plugins, List<Workflow> workflows) {
    this.jars = jars;
    this.plugins = plugins;
    this.workflows = workflows;
  }

  /**
   * Loads the jars in {@code orrery.extensions.folder}, or nothing if that is not set.
   *
   * @throws Refusal if the folder or one of its jars cannot be used
   */
  public static Extensions load(Config settings) {
    return settings.hasPath("orrery.extensions.folder") ? of(ExtensionLoader.load(settings)) : NONE;
  }

  /**
   * The same for a jar, a folder of jars, or a folder of classes with its {@code
   * META-INF/services}, whatever the settings name.
   */
  public static Extensions load(Path jarOrFolder, Config settings) {
    return of(ExtensionLoader.load(jarOrFolder, settings));
  }

  private static Extensions of(List<ExtensionJar> jars) {
    return new Extensions(
        jars,
        jars.stream().flatMap(jar -> jar.plugins().stream()).toList(),
        jars.stream().flatMap(jar -> jar.workflows().stream()).toList());
  }

  /** These, and then others that come from no jar. Whoever made those closes them. */
  public Extensions with(List<Plugin> morePlugins, List<Workflow> moreWorkflows) {
    return new Extensions(
        jars,
        Stream.concat(plugins.stream(), morePlugins.stream()).toList(),
        Stream.concat(workflows.stream(), moreWorkflows.stream()).toList());
  }

  public List<Plugin> plugins() {
    return plugins;
  }

  public List<Workflow> workflows() {
    return workflows;
  }

  public List<ExtensionInfo> jars() {
    return jars.stream().map(ExtensionJar::info).toList();
  }

  /** Closes the jars and their plugins. A second call does nothing. */
  @Override
  public void close() {
    jars.forEach(ExtensionJar::close);
  }
}
