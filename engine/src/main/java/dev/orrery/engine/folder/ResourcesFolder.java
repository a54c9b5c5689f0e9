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
record ResourcesFolder(Path path, ContentStore contents) {
  private static final String TENANT = "default_tenant";

  /** Gives it a manager's layout: a link to the working folder, and a copy of the blueprint. */
  void fill(String deploymentId, Path workFolder, String blueprintId, Digest files)
      throws IOException {
    Path link = inside("deployments/" + TENANT + "/" + deploymentId);
    if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)
        || !Files.readSymbolicLink(link).equals(workFolder)) {
      Files.createDirectories(link.getParent());
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, workFolder);
    }
    var unused = copy("blueprints/" + TENANT + "/" + blueprintId, files);
  }

  Path blueprintFor(String instanceId, String blueprintId, Digest files) throws IOException {
    return copy("instances/" + instanceId + "/" + blueprintId, files);
  }

  /** The copy is made again if the files have changed, or it is gone. */
  private Path copy(String name, Digest files) throws IOException {
    Path copy = inside(name);
    Path stamp = inside("digests/" + name);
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

  private Path inside(String name) throws IOException {
    return PrivateFolders.inside(PrivateFolders.make(path), name);
  }
}
