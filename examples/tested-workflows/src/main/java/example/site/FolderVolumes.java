package example.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The real service. A volume is a folder on this machine. */
record FolderVolumes(Path root) implements VolumeService {
  @Override
  public String create(String label) throws IOException {
    return Files.createTempDirectory(Files.createDirectories(root), label + "-").toString();
  }

  @Override
  public Optional<String> find(String label) throws IOException {
    try (Stream<Path> volumes = Files.list(Files.createDirectories(root))) {
      return volumes
          .filter(volume -> volume.getFileName().toString().startsWith(label + "-"))
          .map(Path::toString)
          .findFirst();
    }
  }

  @Override
  public void delete(String path) throws IOException {
    Files.deleteIfExists(Path.of(path));
  }
}
