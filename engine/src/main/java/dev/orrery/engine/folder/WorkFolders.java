package dev.orrery.engine.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.store.content.ContentStore;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deployments' working folders on this machine: one for each life of each, in a place that belongs
 * to the store. A store never changes another's folder, but begins with a copy of it if it was
 * restored from that store.
 */
public final class WorkFolders {
  private static final Logger LOG = LoggerFactory.getLogger(WorkFolders.class);

  /** Where the lives of a deployment have had folders, the latest first. */
  record Used(String deploymentId, List<String> paths) {}

  /** A folder that other machines of the store are to remove. */
  record Purged(String key) {}

  /** The deployments that were created up to this time come from release 0.1.0. */
  record Upgrade(String id, Instant latestCreation) {}

  /** A restored backup gets a new one, and so does a copy of the database under another name. */
  record StoreId(String database, String value) {}

  private static final String ONLY = "only";
  private static final int KEY_LENGTH = 20;

  private final Storage storage;
  private final ContentStore contents;
  private final Path state;
  private final Register<Used> used;
  private final Register<Purged> purged;
  private final Register<Upgrade> upgrade;
  private final Register<StoreId> storeId;
  private final ConcurrentMap<String, Object> locks = new ConcurrentHashMap<>();
  private volatile boolean upgradeNoted;

  /** The home folder is used for stores that have no folder, and was used by 0.1.0 for all. */
  public WorkFolders(Storage storage, ContentStore contents, Path home) {
    this.contents = contents;
    this.storage = storage;
    state = home.toAbsolutePath().resolve(".local/state/orrery");
    Documents documents = storage.documents();
    used = new Register<>(documents, "work-folders", Used.class, Used::deploymentId);
    purged = new Register<>(documents, "purged-work-folder", Purged.class, Purged::key);
    upgrade = new Register<>(documents, "work-folder-upgrade", Upgrade.class, Upgrade::id);
    storeId = new Register<>(documents, Documents.STORE_ID, StoreId.class, StoreId::database);
  }

  /** Called before a deployment is created, so that it is never taken for one of 0.1.0. */
  public void beforeCreation() {
    if (!upgradeNoted && upgrade.get(ONLY).isEmpty()) {
      Stream<Instant> times =
          storage.catalog().deployments().stream().map(DeploymentInfo::createdAt);
      upgrade.add(new Upgrade(ONLY, times.max(Comparator.naturalOrder()).orElse(Instant.EPOCH)));
    }
    upgradeNoted = true;
  }

  /** The name of the deployment's folder on other machines. */
  public String nameOnHosts(String deploymentId) {
    DeploymentInfo life = lifeOf(deploymentId);
    return predatesUpgrade(life) ? FormerWorkFolder.nameOf(deploymentId) : nameOf(life);
  }

  /**
   * The deployment's folder, which is made if need be.
   *
   * @param warn is told if the deployment has had one that is not on this machine
   */
  public Path open(String deploymentId, Consumer<String> warn) throws IOException {
    DeploymentInfo life = lifeOf(deploymentId);
    synchronized (locks.computeIfAbsent(deploymentId, any -> new Object())) {
      Path own = PrivateFolders.make(newOrExistingRoot()).toRealPath().resolve(nameOf(life));
      List<Path> earlier = noteUse(deploymentId, own);
      if (Files.isDirectory(own)) {
        return PrivateFolders.make(own);
      }
      Optional<Path> source = earlier.stream().filter(Files::isDirectory).findFirst();
      FormerWorkFolder former = FormerWorkFolder.of(state, deploymentId);
      if (source.isEmpty() && predatesUpgrade(life) && Files.isDirectory(former.path())) {
        if (former.claimFor(own)) {
          return PrivateFolders.make(former.path());
        }
        source = Optional.of(former.path());
      }
      if (source.isPresent()) {
        PrivateFolders.copy(source.get(), own);
        if (earlier.size() > 1 && !source.get().equals(earlier.get(0))) {
          warn.accept(
              "the working folder starts as a copy of %s: the deployment has since had %s, which is not on this machine"
                  .formatted(source.get(), earlier.get(0)));
        }
      } else if (!earlier.isEmpty()) {
        warn.accept(
            "the working folder starts empty: the deployment has had %s, which is not on this machine"
                .formatted(earlier.get(0)));
      }
      return PrivateFolders.make(own);
    }
  }

  /** A copy of a blueprint's files, which only this deployment uses. */
  public Path blueprint(String deploymentId, String blueprintId, Optional<Digest> known)
      throws IOException {
    Digest files =
        known
            .or(() -> storage.catalog().blueprint(blueprintId).map(BlueprintInfo::files))
            .orElseThrow(() -> new IOException("there is no blueprint '" + blueprintId + "'"));
    synchronized (locks.computeIfAbsent(deploymentId, any -> new Object())) {
      return resourcesOf(deploymentId).blueprint(blueprintId, files, contents);
    }
  }

  /** The folder that has the copies of blueprints, and a link to this working folder. */
  public Path resources(String deploymentId, Path workFolder) throws IOException {
    synchronized (locks.computeIfAbsent(deploymentId, any -> new Object())) {
      ResourcesFolder resources = resourcesOf(deploymentId);
      resources.linkDeployment(deploymentId, workFolder);
      return resources.path();
    }
  }

  private ResourcesFolder resourcesOf(String deploymentId) throws IOException {
    Path own =
        PrivateFolders.make(newOrExistingRoot()).toRealPath().resolve(nameOf(lifeOf(deploymentId)));
    var unused = noteUse(deploymentId, own);
    return ResourcesFolder.beside(own);
  }

  /** Stores the path before there is anything to purge, and gives this life's other ones. */
  private List<Path> noteUse(String deploymentId, Path own) {
    List<String> known = used.get(deploymentId).map(Used::paths).orElse(List.of());
    String path = own.toString();
    if (!known.contains(path) && !used.add(new Used(deploymentId, List.of(path)))) {
      used.change(
          deploymentId,
          was ->
              new Used(
                  deploymentId,
                  Stream.concat(Stream.of(path), was.paths().stream()).distinct().toList()));
    }
    return known.stream().map(Path::of).filter(each -> each.endsWith(own.getFileName())).toList();
  }

  /**
   * Removes the folders of all lives of a deleted deployment. It comes before the history goes, so
   * a purge that is cut off can be repeated.
   */
  public void purge(String deploymentId) {
    // In this order, so that no path can be that of a new life.
    Optional<Used> lives = used.get(deploymentId);
    if (lives.isEmpty() || storage.catalog().deployment(deploymentId).isPresent()) {
      return;
    }
    Set<String> keys =
        lives.get().paths().stream().map(path -> keyOf(Path.of(path))).collect(toSet());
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
    locks.remove(deploymentId);
  }

  /** Removes this machine's folders of the deployments that were purged on another. */
  public void removePurged() {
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

  private static String keyOf(Path folder) {
    String name = folder.toString();
    return name.substring(name.lastIndexOf('-') + 1);
  }
}
