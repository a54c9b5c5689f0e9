package dev.orrery.app.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@AlsoThroughServer
class InputFormsTest {
  @TempDir Path folder;
  private CliFixture cli;
  private Path blueprint;

  @BeforeEach
  void write() throws IOException {
    cli = new CliFixture(folder);
    blueprint =
        cli.write(
            "app/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_5
            imports: [cloudify/types/types.yaml]
            inputs: {a: {type: string, default: none}, b: {default: 0}}
            node_templates: {app: {type: cloudify.nodes.Root}}
            outputs: {both: {value: [{get_input: a}, {get_input: b}]}}
            """);
    cli.write("in/1.yaml", "a: 0123456\nb: 1\n");
    cli.write("in/2.json", "{\"b\": 2}");
    cli.write("in/2.json~", "{\"b\": 3}");
    cli.write("in/.hidden", "not a map");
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
    JsonNode plan = cli.query("plan", blueprint, "-i", given.replace("@", folder.toString()));
    assertThat(plan.at("/outputs/both/value").toString()).isEqualTo(both);
  }

  @Test
  void whatCannotBeMeantIsNamed() {
    assertThat(cli.run("plan", blueprint, "-i", "a=1;c=2").exited(1).err())
        .contains("no input is named 'c'");
    assertThat(cli.run("plan", blueprint, "-i", folder + "/in/*.yml").exited(1).err())
        .contains("there is no file", "*.yml");
    assertThat(cli.run("plan", blueprint, "-i", "a=1;").succeeded().err())
        .contains("';' is taken as part of the value of 'a'");
  }

  @Test
  void aStringStaysAsWrittenInEveryCommand() throws IOException {
    Path first = folder.resolve("in/1.yaml");
    Path second = cli.write("next.yaml", "a: 1.10");

    assertThat(cli.query("simulate", blueprint, "-i", first).at("/outputs/both/0").textValue())
        .isEqualTo("0123456");
    assertThat(cli.query("install", blueprint, "-i", first).at("/both/0").textValue())
        .isEqualTo("0123456");
    cli.query("deployments", "update", "app", "-i", second);
    assertThat(cli.query("deployments", "outputs", "app").at("/both/0").textValue())
        .isEqualTo("1.10");
    cli.query("executions", "start", "update", "-d", "app", "-p", "inputs={a: 1.20}");
    assertThat(cli.query("deployments", "outputs", "app").at("/both/0").textValue())
        .isEqualTo("1.20");
    cli.query("deployments", "create", "other", "-b", "app", "-i", second, "-i", "b=2.0");
    assertThat(cli.query("deployments", "get", "other").get("inputs").toString())
        .isEqualTo("{\"a\":\"1.10\",\"b\":2.0}");
    JsonNode schedule =
        cli.query(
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
