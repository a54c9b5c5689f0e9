package dev.orrery.app.plugins.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ctx plugin workdir} belongs to one life of one deployment in one store. */
class WorkFolderTest {
  @TempDir Path folder;
  private CliFixture cli;
  private Path blueprint;

  @BeforeEach
  void setUp() throws IOException {
    cli = new CliFixture(folder);
    cli.configure("");
    cli.write(
        "site/note.sh",
        """
        cd "$(ctx plugin workdir)" || exit
        echo run >>state
        ln -sfn '%1$s/site' link
        pwd >'%1$s/latest'
        """
            .formatted(folder));
    blueprint =
        cli.write(
            "site/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_5
            imports: [cloudify/types/types.yaml]
            node_templates:
              a:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {create: note.sh, delete: note.sh}}
            """);
  }

  private Path folderAfter(CliFixture store, Object... command) throws IOException {
    store.run(command).succeeded();
    return Path.of(Files.readString(folder.resolve("latest")).strip());
  }

  @Test
  void aScriptThatNamesAManagersFoldersGetsThoseOfItsDeployment() throws IOException {
    cli.write(
        "site/note.sh",
        """
        cp /opt/manager/resources/blueprints/default_tenant/$(ctx blueprint id)/page.txt \\
          /opt/manager/resources/deployments/default_tenant/site || exit
        ctx plugin workdir >'%s/latest'
        """
            .formatted(folder));
    cli.write("site/page.txt", "hello");

    assertThat(folderAfter(cli, "install", blueprint).resolve("page.txt")).hasContent("hello");
  }

  @Test
  void livesAndRestoredStoresShareNoneAndAPurgeTakesOnlyItsOwn() throws IOException {
    Path first = folderAfter(cli, "install", blueprint);
    cli.run("backup", folder.resolve("backup")).succeeded();
    cli.run("deployments", "delete", "site", "--force").succeeded();
    Path second = folderAfter(cli, "install", blueprint);
    CliFixture other = new CliFixture(Files.createDirectory(folder.resolve("other")));
    other.run("restore", folder.resolve("backup")).succeeded();
    Path restored = folderAfter(other, "executions", "start", "uninstall", "-d", "site");

    assertThat(Files.getPosixFilePermissions(first))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(first.resolve("state")).hasContent("run");
    assertThat(second.resolve("state")).hasContent("run");
    assertThat(restored.resolve("state")).hasContent("run\nrun");

    cli.run("deployments", "purge", "site").exited(1);
    assertThat(second).exists();
    cli.run("deployments", "delete", "site", "--force").succeeded();
    cli.run("deployments", "purge", "site").succeeded();

    assertThat(first.getParent()).isEmptyDirectory();
    assertThat(restored.resolve("state")).exists();
    assertThat(blueprint).exists();
  }
}
