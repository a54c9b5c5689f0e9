package dev.orrery.dsl.api;

import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;

/** Reads values from YAML or JSON, as inputs files hold them. An empty text is an empty dict. */
public final class Values {
  private Values() {}

  /** The value in a file. */
  public static Compilation<Value> read(Path file) {
    return WrittenValue.read(file).map(WrittenValue::value);
  }

  /** The value in a text; diagnostics call it {@code origin}. */
  public static Compilation<Value> parse(String text, String origin) {
    return WrittenValue.parse(text, origin).map(WrittenValue::value);
  }
}
