package dev.orrery.persistence;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FolderContractTest extends StorageContract {
  @TempDir Path folder;

  @Override
  Storage open(String name) {
    return Storages.inFolder(folder.resolve(name));
  }
}
