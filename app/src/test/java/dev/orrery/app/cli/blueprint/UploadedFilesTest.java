package dev.orrery.app.cli.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.BlueprintContents;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.support.Tarball;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class UploadedFilesTest {
  private CliFixture cli;
  private Path blueprint;

  @BeforeEach
  void writeBlueprint(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    cli.write("shop/create.sh", "wc -c <\"$(ctx download-resource \"$name$ending\")\"");
    blueprint =
        cli.write(
            "shop/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_4
            imports: [cloudify/types/types.yaml]
            inputs: {name: {}}
            node_templates:
              a:
                type: cloudify.nodes.Root
                interfaces:
                  cloudify.interfaces.lifecycle:
                    create: {implementation: create.sh, inputs: {name: {get_input: name}, ending: .yaml}}
            """);
  }

  @Test
  void whatACommandRunsWithIsLeftOutAndALineKeepsIt() throws IOException {
    Path given =
        Files.createSymbolicLink(
            cli.folder.resolve("link"), cli.write("shop/values", "name: inputs"));
    cli.write("shop/inputs.yaml", "other: 1");
    cli.write("shop/tls.pem", "a private key");
    cli.environment.put(
        "ORRERY_CONFIG", cli.write("shop/own.conf", "orrery.server.tls.key = tls.pem").toString());
    cli.write("shop/old.key", "A".repeat(43) + "=\n");

    assertThat(cli.run("install", blueprint, "-i", given, "--task-retries", 0).exited(1).err())
        .contains("inputs.yaml, old.key, own.conf, tls.pem, values.", "the line '!inputs.yaml'");

    cli.write("shop/.cfyignore", ".*\n!inputs.yaml");
    cli.run("install", blueprint, "-i", given).succeeded();
  }

  @Test
  void anEarlierUploadThatHasAnInputsFileAndNoExecuteBitsIsStillTheSame() throws IOException {
    Path given = cli.write("shop/inputs.yaml", "name: blueprint");
    Path rules = cli.write("shop/.cfyignore", ".*\n!inputs.yaml");
    cli.run("blueprints", "upload", blueprint).succeeded();
    cli.run("install", blueprint, "-i", given).succeeded();
    Files.delete(rules);
    assertThat(blueprint.resolveSibling("create.sh").toFile().setExecutable(true)).isTrue();

    cli.run("install", blueprint, "-i", given).succeeded();

    assertThat(cli.query("deployments", "update", "shop", blueprint, "--preview").toString())
        .doesNotContain("inputs.yaml", "create.sh", "shop-");
  }

  @Test
  void componentsShareTheUploadOfAnArchiveThatHasAnInputsFile() throws IOException {
    String head =
        "tosca_definitions_version: cloudify_dsl_1_4\nimports: [cloudify/types/types.yaml]\n";
    Path child = cli.write("child.yaml", head + "node_templates: {a: {type: cloudify.nodes.Root}}");
    Path parent =
        cli.write(
            "parent/blueprint.yaml",
            head
                + """
            node_templates:
              a:
                type: cloudify.nodes.Component
                instances: {deploy: 2}
                properties: {resource_config: {blueprint: {id: kid, blueprint_archive: kid.tgz}}}
            """);
    Tarball.write(
        parent.resolveSibling("kid.tgz"),
        "top",
        Map.of("child.yaml", FileContent.of(child), "inputs.yaml", FileContent.of(new byte[0])));

    cli.run("install", parent).succeeded();

    assertThat(cli.query("blueprints", "list").findValuesAsText("id"))
        .containsExactlyInAnyOrder("kid", "parent");
  }

  @Test
  @Tag("own-folder")
  void executeBitsSurviveAnArchiveAndTheStore() throws IOException {
    Path tool = cli.write("tool", "true");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    Path archive = cli.folder.resolve("shop.tgz");
    Tarball.write(
        archive,
        "top",
        Map.of(
            "blueprint.yaml",
            FileContent.of(blueprint),
            "create.sh",
            FileContent.of(new byte[0]),
            "tool",
            FileContent.of(tool)));

    cli.run("blueprints", "upload", archive).succeeded();

    try (Storage storage = Storages.inFolder(cli.data)) {
      assertThat(
              BlueprintContents.of(
                      storage.catalog().blueprint("shop").orElseThrow(), storage.blobs())
                  .resources()
                  .entrySet())
          .filteredOn(file -> FileContent.of(file.getValue()).isExecutable())
          .extracting(Map.Entry::getKey)
          .containsExactly("tool");
    }
  }

  @Test
  @Tag("own-folder")
  void aFileLargerThanTheHeapReachesAScript() throws Exception {
    try (RandomAccessFile image =
        new RandomAccessFile(blueprint.resolveSibling("image.yaml").toFile(), "rw")) {
      image.setLength(70_000_000);
    }
    cli.write(
        "shop/create.sh",
        "ctx get-resource image.yaml; wc -c <\"$(ctx download-resource image.yaml)\"");
    cli.environment.put("JAVA_TOOL_OPTIONS", "-Xmx64m");

    try (OrreryProcess install = cli.start("install", blueprint, "-i", "name=image")) {
      assertThat(install.outcome().succeeded().err())
          .contains("'image.yaml' is over 16 MiB", "70000000");
    }
  }
}
