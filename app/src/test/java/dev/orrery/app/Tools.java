package dev.orrery.app;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;

/** Skips a test that needs more than a JDK, and says what it lacks. */
public final class Tools {
  private Tools() {}

  public static void assumeInstalled(String... programs) throws IOException, InterruptedException {
    for (String program : programs) {
      assumeSucceeds("command -v " + program, program + " is not installed");
    }
  }

  static void assumeSucceeds(String command, String otherwise)
      throws IOException, InterruptedException {
    assumeTrue(new ProcessBuilder("/bin/sh", "-c", command).start().waitFor() == 0, otherwise);
  }
}
