package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@BothWays
class InputFormsTest {
  @TempDir Path folder;
  private Desk desk;
  private Path blueprint;

  @BeforeEach
  void write() throws IOException {
    desk = new Desk(folder);
    blueprint =
        desk.write(
            "app/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_5
            imports: [cloudify/types/types.yaml]
            inputs: {a: {type: string, default: none}, b: {default: 0}}
            node_templates: {app: {type: cloudify.nodes.Root}}
            outputs: {both: {value: [{get_input: a}, {get_input: b}]}}
            """);
    desk.write("in/1.yaml", "a: 0123456\nb: 1\n");
    desk.write("in/2.json", "{\"b\": 2}");
    desk.write("in/2.json~", "{\"b\": 3}");
    desk.write("in/.hidden", "not a map");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a=1;b=2                 | ["1",2]
          ` a = x y ; b = 2; `    | ["x y",2]
          a=x;y;b=2               | ["x;y",2]
          `a= x==`                | [" x==",0]
          a=x==;b=2               | ["x==",2]
          a=Server=s;Database=d   | ["Server=s;Database=d",0]
          a=k: v                  | ["k: v",0]
          a=                      | ["",0]
          a: http://h?k=v         | ["http://h?k=v",0]
          {a: 1.10, b: 2}         | ["1.10",2]
          {"a": 1.10}             | ["1.10",0]
          @/in/1.yaml             | ["0123456",1]
          @/in                    | ["0123456",2]
          @/i?/*.yaml             | ["0123456",1]
          """)
  void everyFormOfCfysIsRead(String given, String both) {
    JsonNode plan = desk.query("plan", blueprint, "-i", given.replace("@", folder.toString()));
    assertThat(plan.at("/outputs/both/value").toString()).isEqualTo(both);
  }

  @Test
  void whatCannotBeMeantIsNamed() {
    assertThat(desk.run("plan", blueprint, "-i", "a=1;c=2").exited(1).err())
        .contains("no input is named 'c'");
    assertThat(desk.run("plan", blueprint, "-i", folder + "/in/*.yml").exited(1).err())
        .contains("there is no file", "*.yml");
    assertThat(desk.run("plan", blueprint, "-i", "a=1;").succeeded().err())
        .contains("';' is taken as part of the value of 'a'");
  }

  @Test
  void aStringStaysAsWrittenInEveryCommand() throws IOException {
    Path first = folder.resolve("in/1.yaml");
    Path second = desk.write("next.yaml", "a: 1.10");

    assertThat(desk.query("simulate", blueprint, "-i", first).at("/outputs/both/0").textValue())
        .isEqualTo("0123456");
    assertThat(desk.query("install", blueprint, "-i", first).at("/both/0").textValue())
        .isEqualTo("0123456");
    desk.query("deployments", "update", "app", "-i", second);
    assertThat(desk.query("deployments", "outputs", "app").at("/both/0").textValue())
        .isEqualTo("1.10");
    desk.query("executions", "start", "update", "-d", "app", "-p", "inputs={a: 1.20}");
    assertThat(desk.query("deployments", "outputs", "app").at("/both/0").textValue())
        .isEqualTo("1.20");
    desk.query("deployments", "create", "other", "-b", "app", "-i", second, "-i", "b=2.0");
    assertThat(desk.query("deployments", "get", "other").get("inputs").toString())
        .isEqualTo("{\"a\":\"1.10\",\"b\":2.0}");
    JsonNode schedule =
        desk.query(
            "deployments",
            "schedule",
            "create",
            "app",
            "heal",
            "-r",
            "1 d",
            "-p",
            "diagnose_value: 007");
    assertThat(schedule.at("/parameters/diagnose_value").textValue()).isEqualTo("007");
  }
}
