package example.site;

import dev.orrery.testkit.FakeWorld;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The service in memory. Each simulated run has its own. */
final class FakeVolumes implements VolumeService {
  static final FakeWorld<FakeVolumes> WORLD = FakeWorld.of(FakeVolumes::new, FakeVolumes::copy);

  private final Map<String, String> labelsByPath = new LinkedHashMap<>();
  private int made;

  private FakeVolumes copy() {
    FakeVolumes copy = new FakeVolumes();
    copy.labelsByPath.putAll(labelsByPath);
    copy.made = made;
    return copy;
  }

  int count() {
    return labelsByPath.size();
  }

  @Override
  public String create(String label) {
    String path = "/volumes/" + ++made;
    labelsByPath.put(path, label);
    return path;
  }

  @Override
  public Optional<String> find(String label) {
    return labelsByPath.keySet().stream()
        .filter(path -> labelsByPath.get(path).equals(label))
        .findFirst();
  }

  @Override
  public void delete(String path) {
    labelsByPath.remove(path);
  }
}
