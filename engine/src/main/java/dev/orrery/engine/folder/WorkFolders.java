package dev.orrery.engine.folder;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;

/**
 * Deployments' working folders. Each life of each has one in the store, and a copy on each machine
 * that has needed it.
 */
public final class WorkFolders {
  private final Storage storage;
  private final ContentStore contents;
  private final Vault vault;
  private final FolderLocations locations;
  private final BiConsumer<Duration, Runnable> timer;
  private final ConcurrentMap<String, FolderCopy> copies = new ConcurrentHashMap<>();

  /**
   * @param home is used for stores that have no folder, and was used by 0.1.0 for all
   * @param timer runs a task that may block, after a delay
   */
  public WorkFolders(
      Storage storage,
      ContentStore contents,
      Vault vault,
      Path home,
      BiConsumer<Duration, Runnable> timer) {
    this.storage = storage;
    this.contents = contents;
    this.vault = vault;
    this.locations = new FolderLocations(storage, home);
    this.timer = timer;
  }

  /** Called before a deployment is created, so that it is never taken for one of 0.1.0. */
  public void beforeCreation() {
    locations.noteUpgrade();
  }

  /** The name of the deployment's folder on other machines. */
  public String nameOnHosts(String deploymentId) {
    return locations.nameOnHosts(deploymentId);
  }

  /** False in a simulation, and for a store that has no place for files. */
  boolean areStored() {
    return storage.workFiles().isPresent();
  }

  /** Whether this machine may have changes that the store lacks. */
  boolean mayBeUnsaved(String deploymentId, boolean afterCrash) {
    FolderCopy copy = copies.get(deploymentId);
    return (copy != null && copy.lastSaveFailed())
        || (afterCrash && areStored() && locations.isOnThisMachine(deploymentId));
  }

  /** Whether any machine has had the folder, so that its path may be known. */
  boolean wasUsed(String deploymentId) {
    return areStored() && locations.wasUsed(deploymentId);
  }

  FolderCopy copyOf(String deploymentId) throws IOException {
    FolderPaths paths = locations.claim(deploymentId);
    return copies.compute(
        deploymentId,
        (id, known) ->
            known != null && known.paths().equals(paths) ? known : new FolderCopy(paths, timer));
  }

  PathRelocation relocation(String deploymentId, FolderCopy copy) {
    return locations.relocation(deploymentId, copy.paths());
  }

  /** Brings the copy up to date. The caller must {@link FolderCopy#leave} it. */
  void enter(String deploymentId, FolderCopy copy, Consumer<String> warn) throws IOException {
    String key = FolderLocations.keyOf(copy.paths().own());
    var stored =
        new StoredFolder(storage.workFiles().orElseThrow(), key, vault.forFiles(deploymentId));
    synchronized (copy) {
      if (stored.revision().isEmpty()) {
        locations.copyFormer(deploymentId, copy.paths());
      }
      copy.enter(stored, relocation(deploymentId, copy), warn);
    }
  }

  /** While the store is away, the work waits for it. */
  void patiently(IORunnable work) throws IOException {
    try {
      storage.runPatiently(work.asRunnable());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The list of the files that a blueprint has now. */
  Digest filesOf(String blueprintId) throws IOException {
    return storage
        .catalog()
        .blueprint(blueprintId)
        .orElseThrow(() -> new IOException("there is no blueprint '" + blueprintId + "'"))
        .files();
  }

  ResourcesFolder resourcesOf(FolderCopy copy) {
    return new ResourcesFolder(copy.paths().resources(), contents);
  }

  /**
   * Removes the folders of all lives of a deleted deployment. It comes before the history goes, so
   * a purge that is cut off can be repeated.
   */
  public void purge(String deploymentId) {
    locations.purge(deploymentId, key -> storage.workFiles().ifPresent(files -> files.remove(key)));
    copies.computeIfPresent(
        deploymentId, (id, copy) -> Files.exists(copy.paths().folder()) ? copy : null);
  }

  /** Removes this machine's copies of the folders that were purged on another. */
  public void removePurged() {
    locations.removePurged();
  }
}
