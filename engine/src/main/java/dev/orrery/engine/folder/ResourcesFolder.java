package dev.orrery.engine.folder;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.engine.store.content.ContentStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What one deployment has in place of a Cloudify manager's {@code /opt/manager/resources}. It is
 * made from the store when it is needed, and never saved.
 */
record ResourcesFolder(Path path) {
  private static final String TENANT = "default_tenant";

  /** Its name ends as the working folder's does, so a purge finds both. */
  static ResourcesFolder beside(Path workFolder) {
    return new ResourcesFolder(workFolder.resolveSibling("resources-" + workFolder.getFileName()));
  }

  /** A copy of the blueprint's files. It is made again if they have changed, or it is gone. */
  Path blueprint(String id, Digest files, ContentStore contents) throws IOException {
    Path copy = PrivateFolders.inside(PrivateFolders.make(path), "blueprints/" + TENANT + "/" + id);
    Path stamp = PrivateFolders.inside(path, "digests/" + id);
    if (Files.isDirectory(copy)
        && Files.exists(stamp)
        && Files.readString(stamp).equals(files.hex())) {
      return copy;
    }
    Files.deleteIfExists(stamp);
    PrivateFolders.delete(copy);
    Files.createDirectories(copy);
    for (Map.Entry<String, Supplier<byte[]>> file :
        contents.contents(contents.files(files)).entrySet()) {
      Path target = copy.resolve(file.getKey()).normalize();
      if (target.startsWith(copy)) {
        Files.createDirectories(target.getParent());
        FileContent.of(file.getValue()).copyTo(target);
      }
    }
    Files.createDirectories(stamp.getParent());
    Files.writeString(stamp, files.hex());
    return copy;
  }

  void linkDeployment(String id, Path workFolder) throws IOException {
    Path link =
        PrivateFolders.inside(PrivateFolders.make(path), "deployments/" + TENANT + "/" + id);
    if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)
        || !Files.readSymbolicLink(link).equals(workFolder)) {
      Files.createDirectories(link.getParent());
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, workFolder);
    }
  }
}
