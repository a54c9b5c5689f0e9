package example.site;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** The plugin that creates and deletes volumes. */
class Volumes implements Plugin {
  private static final ValuePath PATH = ValuePath.of("path");

  final VolumeService service;

  Volumes(VolumeService service) {
    this.service = service;
  }

  @Override
  public String name() {
    return "volumes";
  }

  @Override
  public Optional<String> refusal(String task) {
    return Set.of("create", "delete").contains(task)
        ? Optional.empty()
        : Optional.of("volumes can only create and delete");
  }

  @Override
  public Outcome run(Invocation call) throws IOException {
    String label = call.deploymentId() + "." + call.subject().runner().id();
    RuntimeProperties properties = call.subject().runner().runtimeProperties();
    if (call.task().equals("create")) {
      properties.set(PATH, Value.of(create(label)));
    } else {
      Optional<String> path = service.find(label);
      if (path.isPresent()) {
        service.delete(path.get());
      }
      properties.remove(PATH);
    }
    return Outcome.done();
  }

  /** An attempt that a crash cut off may have made the volume already. */
  String create(String label) throws IOException {
    Optional<String> made = service.find(label);
    return made.isPresent() ? made.get() : service.create(label);
  }
}
