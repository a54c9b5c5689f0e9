package dev.orrery.plugins.input;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputMapTest {
  private static Optional<Duration> timeoutIn(String json) {
    return new InputMap("fabric_env.", dict(json)).seconds("timeout");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{'timeout': null}", "{'timeout': ''}"})
  void anEmptyTimeoutIsNotGiven(String json) {
    assertThat(timeoutIn(json)).isEmpty();
  }

  @Test
  void aTimeoutIsAnyNumberOfSeconds() {
    assertThat(timeoutIn("{'timeout': 0}")).contains(Duration.ZERO);
    assertThat(timeoutIn("{'timeout': '1.5'}")).contains(Duration.ofMillis(1500));
    assertThatThrownBy(() -> timeoutIn("{'timeout': 'soon'}"))
        .isInstanceOf(BadInput.class)
        .hasMessage("fabric_env.timeout must be a number of seconds");
  }
}
