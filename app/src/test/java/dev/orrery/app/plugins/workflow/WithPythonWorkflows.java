package dev.orrery.app.plugins.workflow;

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
  PythonWorkflowFixture engine;

  @BeforeAll
  void open(@TempDir Path home) {
    engine = new PythonWorkflowFixture(home);
  }

  @BeforeEach
  void stopFailingOperations() throws Exception {
    RequiredTools.assumeInstalled("python3");
    engine.failing.clear();
    engine.held.clear();
  }

  @AfterAll
  void close() {
    engine.close();
  }

  void succeeded(ExecutionInfo execution) {
    assertThat(execution.status())
        .as("%s, after %s", execution.error(), engine.log())
        .isEqualTo(ExecutionStatus.TERMINATED);
  }

  String errorOf(ExecutionInfo execution) {
    assertThat(execution.status()).as("after %s", engine.log()).isEqualTo(ExecutionStatus.FAILED);
    return execution.error().orElseThrow();
  }
}
