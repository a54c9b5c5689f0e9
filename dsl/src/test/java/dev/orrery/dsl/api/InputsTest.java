package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.dict;
import static dev.orrery.dsl.api.TestBlueprints.instantiate;
import static dev.orrery.dsl.api.TestBlueprints.messages;
import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputsTest {
  @TempDir Path folder;

  @Test
  void anInputTakesTheGivenValueThenItsDefaultThenItsTypesDefaultsThenNull() {
    Plan plan =
        TestBlueprints.plan(
            folder,
            """
        data_types: {Size: {properties: {cpus: {default: 1}, disk: {default: 10}}}}
        inputs:
          given: {type: Size, default: {cpus: 8}}
          defaulted: {default: 2}
          typed: {type: Size}
          optional: {type: integer, required: false}
        """);

    Value.Dict inputs = instantiate(plan, "given: {disk: 20}").orElseThrow().inputs();

    assertThat(inputs)
        .isEqualTo(
            value(
                "{given: {cpus: 1, disk: 20}, defaulted: 2, typed: {cpus: 1, disk: 10}, optional: ~}"));
    assertThat(BlueprintCompiler.instantiate(plan, inputs, name -> name).orElseThrow().inputs())
        .isEqualTo(inputs);
  }

  @Test
  void badInputsAreNamedTogetherAfterTheSourceIsGone() throws IOException {
    byte[] stored =
        StoredPlans.write(
            TestBlueprints.plan(
                folder,
                "inputs: {port: {type: integer}, image: {description: What to boot}, region: {}}"));
    Files.delete(folder.resolve("blueprint.yaml"));

    assertThat(
            instantiate(StoredPlans.readPlan(stored), "{port: '80', regoin: north}")
                .diagnostics()
                .render())
        .isEqualTo(
            """
        error[unknown-input]: no input is named 'regoin'
          did you mean 'region'?
        error[wrong-type]: the input 'port' must be an integer, not a string
          write it without quotes
        error[missing-input]: the input 'image' needs a value
          What to boot
        """);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      equal: 2                          | 2.0    | 3
      greater_than: 2                   | 3      | 2
      greater_or_equal: 2               | 2      | two
      less_than: 2                      | 1.5    | 2
      less_or_equal: 2                  | 2      | .nan
      in_range: [1, 5]                  | 5      | 6
      valid_values: [a, 1]              | a      | b
      length: 2                         | 🪐🪐   | [1]
      min_length: 1                     | {a: 1} | 7
      max_length: 1                     | []     | ab
      pattern: '[a-z]+'                 | ab1    | 1ab
      pattern: '(?P<a_b>.)(?P=a_b)\\Z'  | xx     | xxx
      pattern: '[[&]{,2}{x}'            | '[{x}' | '[[[{x}'
      """)
  void aConstraintAdmitsOneValueAndRefusesAnother(String constraint, String good, String bad) {
    Plan plan = TestBlueprints.plan(folder, "inputs: {x: {constraints: [{" + constraint + "}]}}");

    assertThat(messages(instantiate(plan, "x: " + good))).isEmpty();
    assertThat(TestBlueprints.names(instantiate(plan, "x: " + bad)))
        .containsExactly("broken-constraint");
  }

  @Test
  void anItemTypeAndItsConstraintsApplyToEachItem() {
    Plan plan =
        TestBlueprints.plan(
            folder,
            "inputs: {ports: {type: list, item_type: integer, constraints: [less_than: 100]}}");

    assertThat(messages(instantiate(plan, "ports: [80, http, 443]")))
        .containsExactly(
            "item 2 of the input 'ports' must be an integer, not a string",
            "item 3 of the input 'ports' must be less than 100");
  }

  @Test
  void aConstraintThatNeedsAManagerIsRefusedByName() {
    Plan plan =
        TestBlueprints.plan(
            folder, "inputs: {x: {type: deployment_id, constraints: [filter_id: live]}}");

    assertThat(messages(instantiate(plan, "x: d1")))
        .containsExactly("the constraint 'filter_id' of the input 'x' is not supported");
  }

  @ParameterizedTest(name = "{1} as {0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      integer | 8080    | 8080
      integer | 010     | 10
      integer | 80a     | "80a"
      integer | 1.5     | "1.5"
      float   | 1e3     | 1000.0
      float   | 2       | 2
      boolean | false   | false
      boolean | Yes     | true
      boolean | 0       | "0"
      list    | [a, 1]  | ["a", 1]
      list    | a       | "a"
      dict    | {a: 1}  | {"a": 1}
      dict    | {a      | "{a"
      string  | 8080    | "8080"
      """)
  void textTakesTheDeclaredTypeIfItFits(String type, String text, String json) {
    assertThat(Parameter.mandatory(type).fromText(text)).isEqualTo(ValueJson.parse(json));
  }

  private Parameter declared(String declaration) {
    return TestBlueprints.plan(
            folder,
            """
            data_types: {pin: {properties: {code: {type: string}, tries: {type: integer}}}}
            inputs: {x: %s}
            """
                .formatted(declaration))
        .inputs()
        .get("x");
  }

  @ParameterizedTest(name = "{1} for {0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {default: false}                          | false            | false
      {default: true}                           | No               | false
      {default: false}                          | 0                | false
      {default: true}                           | /etc/ca.pem      | "/etc/ca.pem"
      {default: 1}                              | 9007199254740993 | 9007199254740993
      {default: 1}                              | 2.0              | 2.0
      {default: 1}                              | auto             | "auto"
      {default: 3.9}                            | 3.10             | "3.10"
      {default: 1}                              | 007              | "007"
      {type: float}                             | 3.10             | 3.1
      {default: [a]}                            | [b, 1]           | ["b", 1]
      {default: {a: 1}}                         | {a: 2}           | {"a": 2}
      {default: '1'}                            | 007              | "007"
      {default: {get_secret: s}}                | {a: 2}           | "{a: 2}"
      {}                                        | 1                | "1"
      {constraints: [{valid_values: [1, 2]}]}   | 2                | 2
      {type: list, item_type: string}           | [1.10, no]       | ["1.10", "no"]
      {type: pin}                               | {code: 007, tries: 3} | {"code": "007", "tries": 3}
      """)
  void textIsReadByTheTypeOrElseByTheDefault(String declaration, String text, String json) {
    assertThat(declared(declaration).fromText(text)).isEqualTo(ValueJson.parse(json));
  }

  @ParameterizedTest(name = "{1} for {0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {type: string}                            | 0123456          | "0123456"
      {type: string}                            | 1.10             | "1.10"
      {type: string}                            | &anchor 12:30    | "12:30"
      {type: string}                            | NO               | "NO"
      {type: string}                            | 1e3              | "1e3"
      {type: string}                            | null             | null
      {type: string}                            | {get_secret: s}  | {"get_secret": "s"}
      {type: textarea}                          | 0x1F             | "0x1F"
      {type: string, default: true}             | false            | false
      {type: string, constraints: [{in_range: [1, 9]}]} | 5        | 5
      {default: '1.9'}                          | 1.10             | "1.10"
      {default: ''}                             | 80               | 80
      {}                                        | 1.10             | 1.1
      {type: integer}                           | '8080'           | 8080
      {default: true}                           | 'false'          | false
      {default: 1}                              | '2'              | "2"
      {type: integer}                           | 0644             | 420
      {type: list, item_type: string}           | [1.10, true]     | ["1.10", "true"]
      {type: pin}                               | {"code": 1.50, "tries": 3} | {"code": "1.50", "tries": 3}
      """)
  void aStringInAFileStaysAsItWasWritten(String declaration, String text, String json) {
    assertThat(WrittenValue.parse(text, "inputs").orElseThrow().as(declared(declaration)))
        .isEqualTo(ValueJson.parse(json));
  }

  @Test
  void workflowParametersAreCheckedAndCompleted() {
    Map<String, Parameter> declared = new LinkedHashMap<>();
    declared.put("name", Parameter.mandatory("string"));
    declared.put("force", Parameter.of("boolean", Value.of(false)));
    declared.put("only", Parameter.of("list", Value.none()));

    assertThat(Parameters.bind(declared, dict("name: web"), Secrecy.NONE).result())
        .contains(dict("{name: web, force: false, only: ~}"));
    assertThat(messages(Parameters.bind(declared, dict("{force: 1, speed: 2}"), Secrecy.NONE)))
        .containsExactly(
            "no parameter is named 'speed'",
            "the parameter 'name' needs a value",
            "the parameter 'force' must be a boolean, not an integer");
  }
}
