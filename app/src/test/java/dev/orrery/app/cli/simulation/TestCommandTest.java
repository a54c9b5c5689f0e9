package dev.orrery.app.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class TestCommandTest {
  private static final Path SHOP = CliFixture.PROJECT.resolve("examples/shop");

  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void copyTheShop() throws IOException {
    cli = new CliFixture(folder);
    cli.write("shop/blueprint.yaml", Files.readString(SHOP.resolve("blueprint.yaml")));
  }

  @Test
  void aFoldersScenariosRunAndWhatNoneReachedIsListed() {
    String out = cli.run("test", SHOP, "--runs", 1, "--no-crash-sweep").succeeded().out();

    assertThat(out)
        .contains("passed  " + SHOP.resolve("flaky-database.yaml") + " (2 runs)")
        .contains("never ran: database.stop\n", "3 passed, 0 failed");
    cli.assertNothingStored();
  }

  @Test
  void failuresAndBrokenFilesAreInTheXmlWhateverTheirText() throws Exception {
    cli.write("shop/scenarios/a.yaml", "");
    cli.write(
        "shop/scenarios/b <&>.yaml",
        "operations: [{node: web, operation: start, outcome: abort, message: \"]]> \\0 \\e \\uFFFE é\"}]");
    cli.write("shop/scenarios/c.yaml", "expcet: {}");
    Path report = folder.resolve("reports/test.xml");

    CommandResult result = cli.run("test", folder.resolve("shop"), "--junit-xml", report).exited(1);

    assertThat(result.out())
        .contains("cannot have 'expcet'", "1 passed, 1 failed, 1 could not run");
    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(report.toFile())
            .getDocumentElement();
    assertThat(Stream.of("tests", "failures", "errors").map(suite::getAttribute))
        .containsExactly("3", "1", "1");
    assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
        .contains("]]>", "\\ufffe é", "repeat:");
  }

  @Test
  void thePrintedCommandRepeatsAShrunkFailure() throws IOException {
    Path file =
        cli.write(
            "shop/race.yaml",
            """
            operations: [{node: "web#2", operation: create, duration: 1.1}]
            runs: 30
            expect: {order: ["web#1.create", "web#2.start"]}
            """);

    JsonNode found = cli.run("test", file, "--json").exited(1).json().at("/scenarios/0/failure");
    String seed = found.get("seed").asText();
    String faults =
        found.get("faults").valueStream().map(JsonNode::asText).collect(Collectors.joining("; "));
    CommandResult again =
        cli.run("test", file, "--step", 1, "--seed", seed, "--only-faults", faults, "--history");

    assertThat(found.get("faults")).hasSizeBetween(1, 2);
    assertThat(found.get("repeat").asText())
        .endsWith(
            "test %s --step 1 --seed %s --only-faults '%s' --history"
                .formatted(file, seed, faults));
    assertThat(again.exited(1).out()).contains(found.get("problem").asText(), " s  create on web_");
  }

  @Test
  void nothingToTestIsAFailureAndLeavesNoOldReport() throws IOException {
    Path report = cli.write("report.xml", "all passed");

    assertThat(cli.run("test", folder.resolve("shop"), "--junit-xml", report).exited(1).err())
        .contains("there is no scenario");
    assertThat(report).content().contains("tests=\"0\"");
    assertThat(cli.run("test", "absent").exited(1).err()).contains("no file or folder 'absent'");
    cli.run("test", "--junit-xml", folder.resolve("a.yaml"), SHOP).exited(2);
  }

  @Test
  void theSettingsApplyUnlessTheFileSaysOtherwise() throws IOException {
    cli.configure("orrery.operations.retries = 1");
    String text =
        """
        operations: [{node: database, operation: start, outcome: fail}]
        expect: {status: failed, attempts: {database.start: %d}}
        """;
    cli.write("shop/a.yaml", text.formatted(2));
    cli.write("shop/b.yaml", text.formatted(4) + "retries: 3");

    assertThat(cli.query("test", folder.resolve("shop")).get("passed").asInt()).isEqualTo(2);
  }
}
