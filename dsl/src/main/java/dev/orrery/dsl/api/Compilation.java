package dev.orrery.dsl.api;

import java.util.Optional;
import java.util.function.Function;

/**
 * The outcome of a stage of the compiler.
 *
 * @param result present when there is no error
 */
public record Compilation<T>(Optional<T> result, Diagnostics diagnostics) {
  /**
   * The result.
   *
   * @throws IllegalArgumentException with the rendered diagnostics, if there is none
   */
  public T orElseThrow() {
    return result.orElseThrow(() -> new IllegalArgumentException(diagnostics.render()));
  }

  /** The same diagnostics, with the result changed. */
  public <U> Compilation<U> map(Function<T, U> change) {
    return new Compilation<>(result.map(change), diagnostics);
  }
}
