package dev.orrery.persistence.api;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.folder.FolderDatabase;
import dev.orrery.persistence.store.SqlStorage;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;

/** The places where an engine can keep what it knows. */
public final class Storages {
  private Storages() {}

  /**
   * Opens the store in a data folder, and makes both if they are missing. Nobody else can open the
   * folder until the storage is closed or the process ends.
   *
   * @throws Refusal with the reason {@code UNAVAILABLE} if the folder is in use, cannot be written,
   *     is damaged, or was written by a newer Orrery
   */
  public static Storage inFolder(Path folder) {
    return new SqlStorage(FolderDatabase.open(folder), Optional.of(folder.resolve("orrery.key")));
  }
}
