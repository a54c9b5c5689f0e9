package dev.orrery.app.cli.session;

import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import java.util.List;
import java.util.Optional;

/**
 * The engine's blueprints and plugins. It is opened only if it has data, and an import asks for
 * one.
 */
record LazyUploads(CliSession session) implements StoredImports {
  @Override
  public Optional<UploadedBlueprint> find(String id) {
    return opened().find(id);
  }

  @Override
  public List<String> ids() {
    return opened().ids();
  }

  @Override
  public List<InstalledPlugin> versionsOf(String plugin) {
    return opened().versionsOf(plugin);
  }

  private StoredImports opened() {
    return session.hasData() ? session.engine().blueprints().forImport() : NONE;
  }
}
