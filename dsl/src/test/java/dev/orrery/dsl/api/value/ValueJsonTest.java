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
        "{\"orrery:nan\":true}",
        "-1e999",
        "1.0E10",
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
  void whatPythonWritesForInfinityAndNanIsReadAndLeavesAsValidJson() throws IOException {
    Value value = ValueJson.parse("[Infinity, -Infinity, NaN, 1e10]");

    assertThat(ValueJson.plain(value)).isEqualTo("[1e999,-1e999,\"NaN\",10000000000.0]");
    assertThat(new ObjectMapper().readTree(ValueJson.write(value))).hasSize(4);
    assertThat(ValueJson.parse(ValueJson.write(value))).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2.0",
        "-0.0",
        "0.0001",
        "1e-05",
        "1.5e-07",
        "12345678.9",
        "9999999999999998.0",
        "1e+16",
        "2e+23",
        "5e-324",
        "1.7976931348623157e+308"
      })
  void aNumberReadsAsPythonPrintsIt(String printed) {
    assertThat(ValueJson.parse(printed).display()).isEqualTo(printed);
    assertThat(ValueJson.parse("[" + printed + "]").display()).isEqualTo("[" + printed + "]");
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
