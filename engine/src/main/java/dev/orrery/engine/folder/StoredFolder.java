package dev.orrery.engine.folder;

import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.vault.FileCipher;
import dev.orrery.spi.storage.WorkFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.InflaterInputStream;

/** One working folder in the store. Names and content are encrypted on their way in. */
record StoredFolder(WorkFiles store, String key, FileCipher cipher) {
  Optional<FolderRevision> revision() {
    return store.revision(key).map(FolderRevision::parse);
  }

  /** By path. */
  Map<String, FileEntry> files() {
    Map<String, FileEntry> files = new HashMap<>();
    for (Map.Entry<String, byte[]> stored : store.records(key).entrySet()) {
      byte[] json = cipher.decrypt(stored.getValue(), stored.getKey());
      FileEntry file = StoredJson.read(json, FileEntry.class);
      files.put(file.path(), file);
    }
    return files;
  }

  void copy(FileEntry file, OutputStream out) throws IOException {
    for (String id : file.parts()) {
      byte[] part =
          store
              .part(key, id)
              .orElseThrow(() -> new IOException("the store lacks a part of " + file.path()));
      try (var content =
          new InflaterInputStream(new ByteArrayInputStream(cipher.decrypt(part, id)))) {
        out.write(content.readAllBytes());
      }
    }
  }

  /** From now on, the copy that has stored the earlier revision can store no other. */
  boolean takeOver(Optional<FolderRevision> found, FolderRevision own) {
    return store.commit(key, found.map(FolderRevision::text), own.text(), WorkFiles.Change.NONE);
  }
}
