package dev.orrery.engine.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where working folders are on this machine: one for each life of each deployment, in a place that
 * belongs to the store.
 */
final class FolderLocations {
  private static final Logger LOG = LoggerFactory.getLogger(FolderLocations.class);

  /**
   * Where the lives of a deployment have had folders, on any machine.
   *
   * @param former where release 0.1.0 had the folder
   */
  record Used(String deploymentId, List<String> paths, Optional<String> former) {}

  /** A folder that other machines of the store are to remove. */
  record Purged(String key) {}

  /** The deployments that were created up to this time come from release 0.1.0. */
  record Upgrade(String id, Instant latestCreation) {}

  /** A restored backup gets a new one, and so does a copy of the database under another name. */
  record StoreId(String database, String value) {}

  private static final String ONLY = "only";
  private static final int KEY_LENGTH = 20;

  private final Storage storage;
  private final Path state;
  private final Register<Used> used;
  private final Register<Purged> purged;
  private final Register<Upgrade> upgrade;
  private final Register<StoreId> storeId;
  private volatile boolean upgradeNoted;

  FolderLocations(Storage storage, Path home) {
    this.storage = storage;
    state = home.toAbsolutePath().resolve(".local/state/orrery");
    Documents documents = storage.documents();
    used = new Register<>(documents, "work-folders", Used.class, Used::deploymentId);
    purged = new Register<>(documents, "purged-work-folder", Purged.class, Purged::key);
    upgrade = new Register<>(documents, "work-folder-upgrade", Upgrade.class, Upgrade::id);
    storeId = new Register<>(documents, Documents.STORE_ID, StoreId.class, StoreId::database);
  }

  void noteUpgrade() {
    if (!upgradeNoted && upgrade.get(ONLY).isEmpty()) {
      Stream<Instant> times =
          storage.catalog().deployments().stream().map(DeploymentInfo::createdAt);
      upgrade.add(new Upgrade(ONLY, times.max(Comparator.naturalOrder()).orElse(Instant.EPOCH)));
    }
    upgradeNoted = true;
  }

  String nameOnHosts(String deploymentId) {
    DeploymentInfo life = lifeOf(deploymentId);
    return predatesUpgrade(life) ? FormerWorkFolder.nameOf(deploymentId) : nameOf(life);
  }

  /** The places of the deployment's files. They are noted before there is anything to purge. */
  FolderPaths claim(String deploymentId) throws IOException {
    DeploymentInfo life = lifeOf(deploymentId);
    Path own = PrivateFolders.make(newOrExistingRoot()).toRealPath().resolve(nameOf(life));
    Optional<FormerWorkFolder> former = formerOf(life);
    noteUse(deploymentId, own.toString(), former.map(found -> found.path().toString()));
    boolean keepsFormer =
        former.isPresent() && !Files.isDirectory(own) && former.get().claimFor(own);
    return new FolderPaths(own, keepsFormer ? former.get().path() : own);
  }

  private Optional<FormerWorkFolder> formerOf(DeploymentInfo life) {
    return Optional.of(FormerWorkFolder.of(state, life.id()))
        .filter(former -> Files.isDirectory(former.path()) && predatesUpgrade(life));
  }

  /** If another store has claimed the folder of 0.1.0, this one begins with a copy of it. */
  void copyFormer(String deploymentId, FolderPaths paths) throws IOException {
    Optional<FormerWorkFolder> former = formerOf(lifeOf(deploymentId));
    if (former.isPresent() && !Files.isDirectory(paths.folder())) {
      PrivateFolders.copy(former.get().path(), paths.folder());
    }
  }

  private void noteUse(String deploymentId, String path, Optional<String> former) {
    if (!pathsOf(deploymentId).contains(path)
        && !used.add(new Used(deploymentId, List.of(path), former))) {
      used.change(
          deploymentId,
          was ->
              new Used(
                  deploymentId,
                  Stream.concat(Stream.of(path), was.paths().stream()).distinct().toList(),
                  was.former().or(() -> former)));
    }
  }

  private List<String> pathsOf(String deploymentId) {
    return used.get(deploymentId).map(Used::paths).orElse(List.of());
  }

  boolean wasUsed(String deploymentId) {
    return !pathsOf(deploymentId).isEmpty() || formerOf(lifeOf(deploymentId)).isPresent();
  }

  boolean isOnThisMachine(String deploymentId) {
    return wasUsed(deploymentId)
        && root()
            .map(root -> root.resolve(nameOf(lifeOf(deploymentId))))
            .filter(own -> Files.exists(new FolderPaths(own, own).index()))
            .isPresent();
  }

  /** From the places that this life's files have had, to these. */
  PathRelocation relocation(String deploymentId, FolderPaths paths) {
    Optional<Used> known = used.get(deploymentId);
    List<Path> earlier =
        known.map(Used::paths).orElse(List.of()).stream()
            .map(Path::of)
            .filter(each -> each.endsWith(paths.own().getFileName()))
            .toList();
    Optional<String> former =
        known.flatMap(Used::former).filter(any -> predatesUpgrade(lifeOf(deploymentId)));
    return paths.relocationFrom(earlier, former);
  }

  /**
   * Removes the folders of a deleted deployment's lives.
   *
   * @param stored removes one from the store, by its key
   */
  void purge(String deploymentId, Consumer<String> stored) {
    // In this order, so that no path can be that of a new life.
    Optional<Used> lives = used.get(deploymentId);
    if (lives.isEmpty() || storage.catalog().deployment(deploymentId).isPresent()) {
      return;
    }
    Set<String> keys =
        lives.get().paths().stream().map(path -> keyOf(Path.of(path))).collect(toSet());
    keys.forEach(stored);
    if (storage.folder().isEmpty()) {
      keys.forEach(key -> purged.add(new Purged(key)));
    }
    try {
      remove(keys);
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Reason.CONFLICT,
          "cannot remove the working folder of '%s' (%s); remove it, and purge again"
              .formatted(deploymentId, e),
          e);
    }
    used.remove(deploymentId);
  }

  /** Removes this machine's folders of the deployments that were purged on another. */
  void removePurged() {
    try {
      remove(purged.all().stream().map(Purged::key).collect(toSet()));
    } catch (IOException e) {
      LOG.warn("Cannot remove the working folder of a purged deployment: {}", e.toString());
    }
  }

  private void remove(Set<String> keys) throws IOException {
    Optional<Path> existing = root().filter(Files::isDirectory);
    if (existing.isEmpty()) {
      return;
    }
    Path root = existing.get().toRealPath();
    Predicate<Path> doomed = path -> root.equals(path.getParent()) && keys.contains(keyOf(path));
    FormerWorkFolder.removeClaimedFor(doomed, state);
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, doomed::test)) {
      for (Path folder : folders) {
        PrivateFolders.delete(folder);
      }
    }
  }

  private Optional<Path> root() {
    return storage
        .folder()
        .map(folder -> folder.resolve("workdirs"))
        .or(
            () ->
                storeId
                    .get(storage.documents().databaseName())
                    .map(id -> state.resolve("workdirs").resolve(id.value())));
  }

  private Path newOrExistingRoot() {
    if (root().isEmpty()) {
      storeId.add(new StoreId(storage.documents().databaseName(), UUID.randomUUID().toString()));
    }
    return root().orElseThrow();
  }

  private DeploymentInfo lifeOf(String deploymentId) {
    return storage
        .catalog()
        .deployment(deploymentId)
        .orElseThrow(() -> Deployment.missing(deploymentId));
  }

  private boolean predatesUpgrade(DeploymentInfo life) {
    return upgrade
        .get(ONLY)
        .filter(noted -> life.createdAt().isAfter(noted.latestCreation()))
        .isEmpty();
  }

  /** The id is in it for people. The key tells folders apart, on any file system. */
  private static String nameOf(DeploymentInfo life) {
    String readable = life.id().replaceAll("[^\\w-]", "_");
    String key =
        Digest.of((life.createdAt().toEpochMilli() + " " + life.id()).getBytes(UTF_8)).hex();
    return readable.substring(0, Math.min(readable.length(), 32))
        + "-"
        + key.substring(0, KEY_LENGTH);
  }

  static String keyOf(Path folder) {
    String name = folder.toString();
    return name.substring(name.lastIndexOf('-') + 1);
  }
}
