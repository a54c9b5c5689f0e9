package dev.orrery.app.fuzz;

import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls, when {@code .ci/fuzz} runs it. */
public final class Fuzzer {
  private static FuzzTarget target;

  private Fuzzer() {}

  /** Takes the target's name, and a folder for it to work in. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    target = FuzzTarget.named(arguments[0], Path.of(arguments[1]));
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    target.run(input);
  }
}
