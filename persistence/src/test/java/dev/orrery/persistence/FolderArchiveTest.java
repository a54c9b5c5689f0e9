package dev.orrery.persistence;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;

class FolderArchiveTest extends ArchiveContract {
  @Override
  Storage open() {
    return Storages.inFolder(folder.resolve("data"));
  }
}
