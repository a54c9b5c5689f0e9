package dev.orrery.app.plugins.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.WorkFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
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

    assertThat(cli.run("install", blueprint).exited(1).toString()).contains("has no spaces");

    String data = folder.resolve("plain").toString();
    cli.runExactly(List.of("--data", data, "install", blueprint.toString())).succeeded();

    Path work = Path.of(Files.readString(folder.resolve("latest")).strip());
    assertThat(work.resolve("page.txt")).hasContent("hello");
  }

  @Test
  void aBackupHasTheFilesEncryptedAndTheirStoredPathsStillWork() throws IOException {
    cli.write(
        "site/note.sh",
        """
        if [ "$(ctx workflow_id)" = install ]; then
          ctx instance runtime_properties file "$(ctx plugin workdir)/hidden-name"
        fi
        echo "hidden $(ctx workflow_id)" >>"$(ctx instance runtime_properties file)"
        ctx instance runtime_properties file >'%s/latest'
        """
            .formatted(folder));
    cli.run("install", blueprint).succeeded();
    cli.run("secrets", "rotate-key").succeeded();
    CliFixture other = restoredCopy();
    PathUtils.deleteDirectory(cli.data);

    assertThat(folderAfter(other, "executions", "start", "uninstall", "-d", "site"))
        .startsWith(other.data)
        .hasContent("hidden install\nhidden uninstall");
    try (Storage store = Storages.inFolder(other.data)) {
      String name =
          Files.readString(folder.resolve("latest")).replaceAll("(?s).*-(\\w{20})/.*", "$1");
      WorkFiles files = store.workFiles().orElseThrow();
      assertThat(files.records(name).values())
          .singleElement()
          .satisfies(stored -> assertThat(new String(stored, UTF_8)).doesNotContain("hidden"));
    }
  }

  private CliFixture restoredCopy() throws IOException {
    cli.run("backup", folder.resolve("backup")).succeeded();
    CliFixture other = new CliFixture(Files.createDirectory(folder.resolve("other")));
    other.run("restore", folder.resolve("backup")).succeeded();
    Files.copy(cli.data.resolve("orrery.key"), other.data.resolve("orrery.key"));
    return other;
  }

  @Test
  void livesAndRestoredStoresShareNoneAndAPurgeTakesOnlyItsOwn() throws IOException {
    Path first = folderAfter(cli, "install", blueprint);
    CliFixture other = restoredCopy();
    cli.run("deployments", "delete", "site", "--force").succeeded();
    Path second = folderAfter(cli, "install", blueprint);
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
