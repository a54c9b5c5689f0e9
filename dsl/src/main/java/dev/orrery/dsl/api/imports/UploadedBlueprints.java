package dev.orrery.dsl.api.imports;

import java.util.List;
import java.util.Optional;

/** Where {@code blueprint:} imports lead. It is asked only when there is one, and may block. */
public interface UploadedBlueprints {
  /** Holds no blueprint. */
  UploadedBlueprints NONE =
      new UploadedBlueprints() {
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
}
