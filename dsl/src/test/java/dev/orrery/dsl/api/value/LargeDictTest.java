package dev.orrery.dsl.api.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LargeDictTest {
  @Test
  void keepsItsOrderAndEqualityAsItGrowsAndShrinks() {
    Map<String, Value> expected = new LinkedHashMap<>();
    Value.Dict dict = Value.Dict.EMPTY;
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      String key = "k" + random.nextInt(200);
      if (random.nextInt(3) == 0) {
        expected.remove(key);
        dict = dict.without(key);
      } else {
        expected.put(key, Value.of(i));
        dict = dict.with(key, Value.of(i));
      }
    }

    assertThat(dict.entries()).containsExactlyEntriesOf(expected);
    assertThat(dict)
        .isEqualTo(new Value.Dict(expected))
        .hasSameHashCodeAs(new Value.Dict(expected));
  }
}
