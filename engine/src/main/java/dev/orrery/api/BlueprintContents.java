package dev.orrery.api;

import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.engine.store.content.BlueprintFiles;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Blobs;
import java.nio.file.Path;
import java.util.Map;

/** A blueprint's files, for programs that move blueprints between engines. */
public final class BlueprintContents {
  private BlueprintContents() {}

  /** An uploaded blueprint's sources and files, which are read from there. */
  public static UploadedBlueprint of(BlueprintInfo blueprint, Blobs blobs) {
    return BlueprintFiles.load(blueprint.files(), new ContentStore(blobs));
  }

  /** The same for an installed plugin. */
  public static InstalledPlugin of(PluginInfo plugin, Blobs blobs) {
    return BlueprintFiles.load(plugin, new ContentStore(blobs));
  }

  /** The files that an upload would store: the bundle's, and the scripts that lie beside it. */
  public static Map<String, Path> of(Compiled compiled, Bundle bundle) {
    return of(new CompiledBundle(compiled, bundle));
  }

  /** The same. */
  public static Map<String, Path> of(CompiledBundle compiled) {
    return BlueprintFiles.onDisk(compiled);
  }
}
