package dev.orrery.dsl.api.imports;

import java.util.List;
import java.util.Optional;

/**
 * Where {@code blueprint:} and {@code plugin:} imports lead. It is asked only when there is one,
 * and may block.
 */
public interface StoredImports {
  /** Holds no blueprint. */
  StoredImports NONE =
      new StoredImports() {
        @Override
        public Optional<UploadedBlueprint> find(String id) {
          return Optional.empty();
        }

        @Override
        public List<String> ids() {
          return List.of();
        }
      };

  /** The blueprint with this id. */
  Optional<UploadedBlueprint> find(String id);

  /** Every id, to show to someone who gave a wrong one. */
  List<String> ids();

  /**
   * The installed versions of a plugin, by its {@linkplain PluginVersions#canonical canonical}
   * name.
   */
  default List<InstalledPlugin> versionsOf(String plugin) {
    return List.of();
  }
}
