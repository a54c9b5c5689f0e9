package dev.orrery.dsl.api;

import java.util.Optional;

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
}
