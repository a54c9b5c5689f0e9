package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.DeclaredPlugin;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The folders that the compiler looks into. */
class FoldersTest {
  @TempDir Path folder;

  /** Permissions do not stop root, but a path that is longer than the system's limit does. */
  private <T> T withAnUnreadableFolderIn(String path, Supplier<T> work) throws IOException {
    String half = ("d".repeat(200) + "/").repeat(12);
    Path upper = Files.createDirectories(folder.resolve(path).resolve(half));
    Path lower = folder.resolve("lower");
    Files.createDirectories(lower.resolve(half));
    Path moved = Files.move(lower, upper.resolve("lower"));
    try {
      return work.get();
    } finally {
      Files.move(moved, lower);
    }
  }

  @Test
  void anArtifactThatCannotBeListedIsAnErrorWhereItIsNamed() throws IOException {
    Path file =
        TestBlueprints.write(
            folder.resolve("service.yaml"),
            """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                web:
                  type: tosca.nodes.Root
                  interfaces:
                    Standard:
                      create:
                        implementation:
                          primary: create.sh
                          dependencies: [site]
            """);

    Compilation<Plan> compiled =
        withAnUnreadableFolderIn("site", () -> new BlueprintCompiler().compile(file));

    assertThat(compiled.diagnostics().errors())
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.name()).isEqualTo("unreadable-artifact");
              assertThat(error.line()).isEqualTo(11);
              assertThat(error.message()).startsWith("cannot read all of the folder 'site': ");
            });
  }

  private Optional<Value> folderOfPlugin() {
    return TestBlueprints.plan(
            folder,
            """
            plugins: {own: {executor: central_deployment_agent, source: own}}
            node_templates: {web: {type: cloudify.nodes.Root}}
            """)
        .plugins()
        .get("own")
        .get(DeclaredPlugin.FOLDER);
  }

  @Test
  void aPluginsPythonIsFoundThroughLinksAndBesideWhatCannotBeRead() throws IOException {
    assertThat(withAnUnreadableFolderIn("plugins/own", this::folderOfPlugin)).isEmpty();

    Path own = folder.resolve("plugins/own");
    Path code = TestBlueprints.write(folder.resolve("elsewhere/tasks.py"), "");
    Files.createSymbolicLink(own.resolve("loop"), own);
    Files.createSymbolicLink(own.resolve("package"), code.getParent());

    assertThat(withAnUnreadableFolderIn("plugins/own", this::folderOfPlugin))
        .contains(Value.of("plugins/own/"));
  }
}
