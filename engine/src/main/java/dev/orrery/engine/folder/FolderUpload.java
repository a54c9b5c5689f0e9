package dev.orrery.engine.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.spi.storage.WorkFiles;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/**
 * One change to a stored folder. Content goes to the store as it is read, and counts at the end.
 */
final class FolderUpload {
  /** H2 holds a transaction in memory several times over, and other writes wait for it. */
  private static final int BYTES_AT_ONCE = 1 << 20;

  private final StoredFolder folder;
  private final Map<String, byte[]> waiting = new HashMap<>();
  private @Nullable Set<String> storedParts;
  private int waitingBytes;

  FolderUpload(StoredFolder folder) {
    this.folder = folder;
  }

  /** Gives the part's id. Equal parts of one folder are stored once. */
  String add(byte[] part) {
    String id = folder.cipher().idOf(part);
    if (storedParts().add(id)) {
      byte[] encrypted = folder.cipher().encrypt(deflate(part), id);
      waiting.put(id, encrypted);
      waitingBytes += encrypted.length;
      if (waitingBytes >= BYTES_AT_ONCE) {
        flush();
      }
    }
    return id;
  }

  /**
   * Stores the next revision, and removes the parts that it does not need.
   *
   * @return false if another copy has taken the folder over
   */
  boolean commit(FolderIndex before, Map<String, FileEntry> files) {
    flush();
    Map<String, byte[]> written = new HashMap<>();
    Set<String> needed = new HashSet<>();
    for (FileEntry file : files.values()) {
      if (!file.equals(before.files().get(file.path()))) {
        String id = idOf(file.path());
        written.put(id, folder.cipher().encrypt(StoredJson.write(file), id));
        needed.addAll(file.parts());
      }
    }
    Set<String> removed =
        before.files().keySet().stream()
            .filter(path -> !files.containsKey(path))
            .map(this::idOf)
            .collect(Collectors.toSet());
    String next = before.revision().next().text();
    var change = new WorkFiles.Change(written, removed, needed);
    if (!folder.store().commit(folder.key(), Optional.of(before.revision().text()), next, change)) {
      return false;
    }
    Set<String> unused = new HashSet<>(storedParts());
    files.values().forEach(file -> file.parts().forEach(unused::remove));
    folder.store().removeParts(folder.key(), next, unused);
    return true;
  }

  private String idOf(String path) {
    return folder.cipher().idOf(("path " + path).getBytes(UTF_8));
  }

  private Set<String> storedParts() {
    if (storedParts == null) {
      storedParts = new HashSet<>(folder.store().partIds(folder.key()));
    }
    return storedParts;
  }

  private void flush() {
    if (!waiting.isEmpty()) {
      folder.store().addParts(folder.key(), Map.copyOf(waiting));
      waiting.clear();
      waitingBytes = 0;
    }
  }

  private static byte[] deflate(byte[] part) {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    deflater.setInput(part);
    deflater.finish();
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    while (!deflater.finished()) {
      deflated.write(buffer, 0, deflater.deflate(buffer));
    }
    deflater.end();
    return deflated.toByteArray();
  }
}
