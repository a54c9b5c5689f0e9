package dev.orrery.app.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.fixture.RequiredTools;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives a class's tests one engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithPythonWorkflows {
  PythonWorkflowFixture hand;

  @BeforeAll
  void open(@TempDir Path home) {
    hand = new PythonWorkflowFixture(home);
  }

  @BeforeEach
  void mendOperations() throws Exception {
    RequiredTools.assumeInstalled("python3");
    hand.failing.clear();
    hand.held.clear();
  }

  @AfterAll
  void close() {
    hand.close();
  }

  void succeeded(ExecutionInfo execution) {
    assertThat(execution.status())
        .as("%s, after %s", execution.error(), hand.log())
        .isEqualTo(ExecutionStatus.TERMINATED);
  }

  String errorOf(ExecutionInfo execution) {
    assertThat(execution.status()).as("after %s", hand.log()).isEqualTo(ExecutionStatus.FAILED);
    return execution.error().orElseThrow();
  }
}
