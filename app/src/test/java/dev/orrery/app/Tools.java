package dev.orrery.app.embedded;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;

/** For tests that need Python. */
public final class Pythons {
  private Pythons() {}

  public static void assumeInstalled() throws IOException, InterruptedException {
    Process search = new ProcessBuilder("/bin/sh", "-c", "command -v python3").start();
    assumeTrue(search.waitFor() == 0, "python3 is not installed");
  }
}
