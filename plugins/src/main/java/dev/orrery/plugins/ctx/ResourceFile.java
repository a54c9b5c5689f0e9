package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.spi.plugin.BlueprintResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** A resource of any size. One from a URL lies in a temporary file until this is closed. */
public record ResourceFile(FileContent content, Optional<Path> download) implements AutoCloseable {
  public static ResourceFile of(byte[] bytes) {
    return new ResourceFile(FileContent.of(bytes), Optional.empty());
  }

  /** Fails as {@link ResourceReader#read} does. */
  public static ResourceFile at(String path, ResourceReader resources, BlueprintResources blueprint)
      throws IOException, InterruptedException {
    if (!WebUrls.isWeb(path)) {
      return new ResourceFile(ResourceReader.stored(blueprint, path), Optional.empty());
    }
    Path copy = Files.createTempFile("orrery-download-", "");
    ResourceFile file = new ResourceFile(FileContent.of(copy), Optional.of(copy));
    try {
      resources.copy(blueprint, path, copy);
      return file;
    } catch (IOException | InterruptedException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public void close() {
    download.map(Path::toFile).ifPresent(FileUtils::deleteQuietly);
  }
}
