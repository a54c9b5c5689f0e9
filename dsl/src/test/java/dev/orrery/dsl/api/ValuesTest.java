package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  @ParameterizedTest(name = "{0} is {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      yes                | true
      OFF                | false
      y                  | "y"
      'yes'              | "yes"
      0755               | 493
      -0x1F              | -31
      0b11               | 3
      1_000              | 1000
      089                | "089"
      0o17               | "0o17"
      0x_                | "0x_"
      22:22              | 1342
      8080:80            | "8080:80"
      1:30.5             | 90.5
      1.10               | 1.1
      1.5e+3             | 1500.0
      1e3                | "1e3"
      1.5e3              | "1.5e3"
      -.inf              | -Infinity
      ~                  | null
      2015-04-30         | "2015-04-30"
      !!str 80           | "80"
      !!float 80         | 80.0
      {a: http://x:80}   | {"a": "http://x:80"}
      {on: 1, 80: 2}     | {"true": 1, "80": 2}
      {a: 1, a: 2}       | {"a": 2}
      """)
  void readsYaml11(String written, String json) {
    assertThat(TestBlueprints.dict("key: " + written).get("key")).contains(ValueJson.parse(json));
  }

  @Test
  void ownKeysWinAMergeAndThenEarlierMaps() {
    Value.Dict read =
        TestBlueprints.dict(
            """
        first: &first {a: 1, b: 1}
        second: &second {a: 2, b: 2, c: 2}
        both: {a: 0, <<: [*first, *second]}
        """);

    assertThat(read.get("both")).contains(value("{a: 0, b: 1, c: 2}"));
  }

  @Test
  void jsonIsReadAsJson() {
    assertThat(value("\ufeff{\n\t\"n\": 1e3,\n\t\"path\": \"a\\/b\"\n}"))
        .isEqualTo(value("{n: 1000.0, path: a/b}"));
  }

  @Test
  void yamlTakesJsonsEscapesWithinDoubleQuotesOnly() {
    assertThat(
            value(
                """
        - "a\\/b \\\\/ \\\\\\/ \\ud83e\\ude90 \\b\\f \\uE9B7/"
        - 'a\\/b'
        - a\\/b
        - |-
          "a\\/b"
        """))
        .isEqualTo(
            new Value.Items(
                Stream.of("a/b \\/ \\/ 🪐 \b\f \uE9B7/", "a\\/b", "a\\/b", "\"a\\/b\"")
                    .map(Value::of)
                    .toList()));
  }

  @Test
  void nothingIsAnEmptyDict() {
    assertThat(value("# only a comment\n")).isEqualTo(Value.Dict.EMPTY);
  }

  @Test
  void charactersBeyondTheBasicPlaneSurviveAtAnyOffset() {
    for (String pad : List.of("", "x")) {
      String text = pad + "🪐".repeat(3000);
      assertThat(TestBlueprints.dict("key: " + text).get("key")).contains(Value.of(text));
    }
  }

  @Test
  void aTagConstructsNothing() {
    assertThat(TestBlueprints.messages(Values.parse("a: !!java.util.ArrayList []", "inputs")))
        .containsExactly("the tag !!java.util.ArrayList is not supported");
  }

  @Test
  void aMistakeNamesItsOrigin() {
    assertThat(Values.parse("a: 1\nb: [2", "inputs.yaml").diagnostics().render())
        .startsWith("inputs.yaml:2:6: error[invalid-yaml]");
  }

  @Test
  void readsAFile(@TempDir Path folder) {
    assertThat(
            Values.read(TestBlueprints.write(folder.resolve("in.yaml"), "port: 80\r\n")).result())
        .contains(value("{port: 80}"));
  }
}
