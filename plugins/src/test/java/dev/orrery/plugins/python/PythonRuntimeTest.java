package dev.orrery.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Python runtime's own tests, which are in {@code src/test/python}. */
class PythonRuntimeTest {
  @Test
  void passesItsOwnTests(@TempDir Path folder) throws Exception {
    Process search = new ProcessBuilder("/bin/sh", "-c", "command -v python3").start();
    assumeTrue(search.waitFor() == 0, "python3 is not installed");

    Path log = folder.resolve("unittest.log");
    Process tests =
        new ProcessBuilder("python3", "-m", "unittest", "discover", "-v", "-s", "src/test/python")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean ended = tests.waitFor(3, TimeUnit.MINUTES);
      String report = Files.readString(log);
      assertThat(ended && tests.exitValue() == 0).withFailMessage("%s", report).isTrue();
      assertThat(report).containsPattern("(?m)^Ran [1-9]\\d* tests");
      assumeFalse(report.contains("OK (skipped="), report);
    } finally {
      tests.destroyForcibly();
    }
  }
}
