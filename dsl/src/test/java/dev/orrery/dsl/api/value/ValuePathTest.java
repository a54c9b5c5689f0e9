package dev.orrery.dsl.api.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuePathTest {
  private static final Value.Dict ROOT =
      (Value.Dict) ValueJson.parse("{\"a\":{\"b\":[{\"c\":1}]},\"x.y\":2}");

  @Test
  void findsByKeysAndIndexes() {
    assertThat(ValuePath.parse("a.b[0].c").find(ROOT)).contains(Value.of(1));
    assertThat(ValuePath.of("x.y").find(ROOT)).contains(Value.of(2));
    assertThat(ValuePath.WHOLE.find(ROOT)).contains(ROOT);
    assertThat(
            Stream.of("x.y", "a.b[1]", "a.b.c", "a[0]")
                .map(path -> ValuePath.parse(path).find(ROOT)))
        .allMatch(Optional::isEmpty);
  }

  @Test
  void printsAsItIsWritten() {
    assertThat(ValuePath.parse("a.b[0][12].c")).hasToString("a.b[0][12].c");
  }

  @Test
  void setMakesMissingMapsAndKeepsTheRest() {
    Value.Dict changed = ValuePath.parse("a.b[0].d.e").set(ROOT, Value.of(true));

    assertThat(changed.display())
        .isEqualTo("{\"a\":{\"b\":[{\"c\":1,\"d\":{\"e\":true}}]},\"x.y\":2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b[1]", "a.b[0].c.d"})
  void setRefusesAWayPastAListOrThroughAScalar(String path) {
    assertThatThrownBy(() -> ValuePath.parse(path).set(ROOT, Value.none()))
        .hasMessageStartingWith("cannot set '" + path + "'");
  }

  @Test
  void removeTakesOutOneKeyIfItIsThere() {
    assertThat(ValuePath.parse("a.b").remove(ROOT).display()).isEqualTo("{\"a\":{},\"x.y\":2}");
    assertThat(ValuePath.parse("q.r").remove(ROOT)).isEqualTo(ROOT);
  }

  @Test
  void pathsOverlapOnlyWhenOneBeginsTheOther() {
    assertThat(ValuePath.parse("a").overlaps(ValuePath.parse("a.b"))).isTrue();
    assertThat(ValuePath.parse("a.b").overlaps(ValuePath.WHOLE)).isTrue();
    assertThat(ValuePath.parse("a.b").overlaps(ValuePath.parse("a.bc"))).isFalse();
  }
}
