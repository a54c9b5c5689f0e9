package example.site;

import com.typesafe.config.Config;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import java.nio.file.Path;
import java.util.List;

/** Gives Orrery the plugin, on the real service. */
public final class SitePlugins implements PluginProvider {
  @Override
  public List<Plugin> plugins(Config settings) {
    Path root = Path.of(settings.getString("orrery.extensions.settings.volumes"));
    return List.of(new Volumes(new FolderVolumes(root.toAbsolutePath())));
  }
}
