package dev.orrery.dsl.api.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueJsonTest {
  record Event(Value value, Value.Dict properties, ValuePath path) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "true",
        "5",
        "5.0",
        "123456789012345678901234567890",
        "NaN",
        "-Infinity",
        "\"é\\n\"",
        "[1,[]]",
        "{\"z\":1,\"a\":{}}"
      })
  void readsBackExactlyWhatItWrites(String json) {
    assertThat(ValueJson.write(ValueJson.parse(json))).isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "1 2", "word"})
  void refusesAnythingButOneValue(String text) {
    assertThatThrownBy(() -> ValueJson.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("not valid JSON");
  }

  @Test
  void valuesSurviveAsFieldsOfAStoredRecord() throws IOException {
    ObjectMapper mapper = new ObjectMapper(ValueJson.newFactory());
    Event event =
        new Event(
            Value.none(),
            Value.Dict.EMPTY.with("n", Value.of(Double.NaN)),
            ValuePath.parse("a[0]"));

    assertThat(mapper.readValue(mapper.writeValueAsString(event), Event.class)).isEqualTo(event);
  }

  @Test
  void truthIsPythons() {
    assertThat(Stream.of("null", "false", "0", "0.0", "\"\"", "[]", "{}").map(ValueJson::parse))
        .noneMatch(Value::truthy);
    assertThat(
            Stream.of("true", "-1", "0.1", "\"false\"", "[0]", "{\"a\":null}")
                .map(ValueJson::parse))
        .allMatch(Value::truthy);
  }

  @Test
  void textIsDisplayedAsItIsAndAnythingElseAsJson() {
    assertThat(Stream.of("\"a\"", "[\"a\"]").map(json -> ValueJson.parse(json).display()))
        .containsExactly("a", "[\"a\"]");
  }
}
