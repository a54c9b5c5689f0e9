package dev.orrery.dsl.api.imports;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginVersionsTest {
  @Test
  void ordersByNumbersWithPrereleasesFirst() {
    assertThat("0.9 1.dev1 1a1 1.0rc2 1.0rc10 1 1.post1 1.2 1.10 1.100.1 2024.1".split(" "))
        .isSortedAccordingTo(PluginVersions.ORDER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | 3.1 | true", "1.0 | 1.0.0 | true", "1.1 | 1.10 | false", ">= 1.2, <2 | 1.10 | true",
            ">=1.2,<2 | 2.0 | false",
        "==1.* | 1.7.2 | true", "1.* | 11.0 | false", "!=1.3 | 1.3 | false",
            "~=1.4.2 | 1.4.9 | true", "~=1.4.2 | 1.5 | false"
      })
  void readsRangesAsPipDoes(String range, String version, boolean allowed) {
    assertThat(PluginVersions.allows(range, version)).isEqualTo(allowed);
  }
}
