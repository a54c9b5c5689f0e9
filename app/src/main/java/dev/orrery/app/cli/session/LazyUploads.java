package dev.orrery.app.cli.session;

import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.imports.UploadedBlueprints;
import java.util.List;
import java.util.Optional;

/** The engine's blueprints. It is opened only if it has data, and an import asks for one. */
record LazyUploads(Session session) implements UploadedBlueprints {
  @Override
  public Optional<UploadedBlueprint> find(String id) {
    return opened().find(id);
  }

  @Override
  public List<String> ids() {
    return opened().ids();
  }

  private UploadedBlueprints opened() {
    return session.hasData() ? session.engine().blueprints().forImport() : NONE;
  }
}
