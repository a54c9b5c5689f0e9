package dev.orrery.app.cli.session;

import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.imports.UploadedBlueprints;
import java.util.List;
import java.util.Optional;

/** The data folder's blueprints. It is opened only if it exists, and an import asks for one. */
record LazyUploads(LocalEngine local) implements UploadedBlueprints {
  @Override
  public Optional<UploadedBlueprint> find(String id) {
    return opened().find(id);
  }

  @Override
  public List<String> ids() {
    return opened().ids();
  }

  private UploadedBlueprints opened() {
    return local.hasData() ? local.open(false).blueprints().forImport() : NONE;
  }
}
