package dev.orrery.engine.extension;

import org.jspecify.annotations.Nullable;

/** Sets this thread's context class loader until it is closed. Libraries find their parts by it. */
final class ContextLoader implements AutoCloseable {
  private final @Nullable ClassLoader before = Thread.currentThread().getContextClassLoader();

  ContextLoader(ClassLoader loader) {
    Thread.currentThread().setContextClassLoader(loader);
  }

  @Override
  public void close() {
    Thread.currentThread().setContextClassLoader(before);
  }
}
