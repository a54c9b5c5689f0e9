package dev.orrery.persistence;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;

class FolderListsTest extends ListsContract {
  @Override
  Storage open(String name) {
    return Storages.inFolder(folder.resolve(name));
  }
}
