package example.embedded;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.util.Optional;
import java.util.Set;

/** A plugin. A real one would call the platform's own services here. */
public final class Queues implements Plugin {
  @Override
  public String name() {
    return "queues";
  }

  @Override
  public Optional<String> refusal(String task) {
    return Set.of("open", "drain").contains(task)
        ? Optional.empty()
        : Optional.of("queues can only open and drain");
  }

  @Override
  public Outcome run(Invocation invocation) {
    InstanceHandle queue = invocation.subject().runner();
    if (invocation.task().equals("open")) {
      queue.runtimeProperties().set(ValuePath.of("address"), Value.of("queue:" + queue.index()));
    } else {
      invocation.log(LogLevel.INFO, "drained");
    }
    return Outcome.done();
  }
}
