package example.site;

import java.io.IOException;
import java.util.Optional;

/** What the plugin acts on. Like a cloud, it names each new volume itself. */
interface VolumeService {
  /** Makes a volume with this label, and returns its path. */
  String create(String label) throws IOException;

  Optional<String> find(String label) throws IOException;

  /** Does nothing if the volume is gone already. */
  void delete(String path) throws IOException;
}
