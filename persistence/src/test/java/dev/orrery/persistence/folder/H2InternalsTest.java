package dev.orrery.persistence.folder;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Refusal;
import org.junit.jupiter.api.Test;

class H2InternalsTest {
  @Test
  void anotherVersionOfH2IsRefusedByName() {
    assertThatThrownBy(() -> H2Internals.requireVersion("2.5.250"))
        .isInstanceOf(Refusal.class)
        .hasMessageMatching("a data folder needs H2 [0-9.]+, and the class path has H2 2.5.250");
  }
}
