package dev.orrery.dsl.api;

import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;

/** Reads values from YAML or JSON, as inputs files hold them. */
@SuppressWarnings("DoNotCallSuggester")
public final class Values {
  private Values() {}

  /** The value in a file. */
  public static Compilation<Value> read(Path file) {
    throw new UnsupportedOperationException("the compiler cannot read YAML yet");
  }

  /** The value in a text; diagnostics call it {@code origin}. */
  public static Compilation<Value> parse(String text, String origin) {
    throw new UnsupportedOperationException("the compiler cannot read YAML yet");
  }
}
