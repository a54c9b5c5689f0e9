package dev.orrery.plugins.input;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.InstanceHandle;
import java.util.Optional;

/** Where hosts are. */
public final class HostAddresses {
  private HostAddresses() {}

  /** The host's runtime property {@code ip}, or else its property. */
  public static Optional<Value> of(InstanceHandle host) {
    return host.runtimeProperties()
        .get(ValuePath.of("ip"))
        .filter(Value::truthy)
        .or(() -> host.properties().get("ip").filter(Value::truthy));
  }
}
