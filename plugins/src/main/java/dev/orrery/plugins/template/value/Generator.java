package dev.orrery.plugins.template.value;

import java.util.Iterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Items that are worked out as they are read, and can be read only once. */
public final class Generator {
  private final Supplier<Stream<?>> source;
  private @Nullable Iterator<?> started;

  public Generator(Supplier<Stream<?>> source) {
    this.source = source;
  }

  Iterator<?> iterator() {
    if (started == null) {
      started = source.get().iterator();
    }
    return started;
  }
}
