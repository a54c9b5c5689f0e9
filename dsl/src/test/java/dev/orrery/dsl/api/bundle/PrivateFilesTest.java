package dev.orrery.dsl.api.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.BlueprintCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateFilesTest {
  private static final String KEY = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

  @TempDir Path folder;

  @BeforeEach
  void writeBlueprint() throws IOException {
    write("inputs/types.yaml", "inputs: {port: {}, user: {}}");
    write("run.sh", "# orrery install -i inputs.yaml\nctx download-resource ./data/inputs.json");
    write(
        "blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_4
        description: Try it with inputs-prod.yaml.
        imports: [cloudify/types/types.yaml, inputs/types.yaml]
        node_templates:
          a:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create: {implementation: run.sh, inputs: {file: app inputs.yaml}}
        """);
  }

  @Test
  void inputsFilesAndKeysAreKnownByNameOrContent() throws IOException {
    List<String> named =
        List.of(
            "inputs.yaml",
            "inputs-prod.yaml",
            "prod-inputs.yml",
            "inputs/a.json",
            "inputs.yaml~",
            "input.yaml");
    for (String name : named) {
      write(name, "other: 1");
    }
    write("env/prod.yaml", "\uFEFF# ours\r\nport: 80\r\n");
    write("values", "{\"user\": \"ann\"}");
    write("old.key", KEY + "\r\n" + KEY + "\r\n");

    assertThat(sorted().leftOut())
        .hasSize(9)
        .containsAll(named)
        .contains("env/prod.yaml", "values", "old.key");
  }

  @Test
  void whatTheBlueprintMayUseStays() throws IOException {
    write("data/inputs.json", "{}");
    write("app inputs.yaml", "port: 80");
    write("settings.yaml", "{port: 80, threads: 4}");
    write("template.yaml", "port: '{{ port }}'");
    write("roles/web/defaults/main.yml", "port: 80");
    write("with-inputs.yaml", "tosca_definitions_version: cloudify_dsl_1_4");
    write("inputs.sh", "port=80");

    assertThat(sorted().leftOut()).isEmpty();
  }

  @Test
  void whatAScriptReachesInSeveralStepsStays() throws IOException {
    write("run.sh", ". lib/common.sh; ansible-playbook site.yml; cat README.md blueprint.yaml");
    write("lib/common.sh", "ctx download-resource config/$stage.yaml; get $dir/peer.pub .");
    write("lib/inputs.yaml", "port: 80");
    write("site.yml", "- import_playbook: plays/web.yml");
    write("plays/web.yml", "- vars_files: [web-inputs.yml]");
    write("plays/web-inputs.yml", "port: 80");
    write("config/prod.yaml", "port: 80");
    write("keys/peer.pub", KEY);
    write("filebeat-inputs.yml", "- type: log");
    write("README.md", "Fill in inputs.yaml.");
    write("inputs.yaml", "port: 80");
    write("inputs-prod.yaml", "port: 81");

    assertThat(sorted().leftOut())
        .containsExactly("inputs-prod.yaml", "inputs.yaml", "lib/inputs.yaml");
  }

  @Test
  void aBlueprintThatIsNamedLikeInputsIsNotPassedOver() throws IOException {
    Files.move(folder.resolve("blueprint.yaml"), folder.resolve("with-inputs.yaml"));
    write("types.yaml", "node_types: {}");

    assertThatThrownBy(this::bundle).hasMessageContaining("name one as the main file");
  }

  @Test
  void aLineThatNamesAFileKeepsItAndAWildcardDoesNot() throws IOException {
    write("inputs.yaml", "port: 80");
    write("kept-inputs.yaml", "port: 81");
    write("inputs/a.yaml", "port: 82");
    write(".cfyignore", "!*.yaml\n!kept-inputs.yaml\n!inputs/");

    assertThat(sorted().leftOut()).containsExactly("inputs.yaml");
  }

  @Test
  void aGivenFileGoesUnderEveryName() throws IOException {
    Path given = write("values", "password: s3cret");
    Path empty = write("none", "");
    write("__init__.py", "");
    Files.copy(given, folder.resolve("copy"));
    Files.createSymbolicLink(folder.resolve("link"), given);

    assertThat(PrivateFiles.without(List.of(given, empty), bundle()).leftOut())
        .containsExactly("copy", "link", "none", "values");
  }

  private Bundle sorted() {
    return PrivateFiles.withoutUnused(
        new BlueprintCompiler().compileWithSources(folder.resolve("blueprint.yaml")).orElseThrow(),
        bundle());
  }

  private Bundle bundle() {
    try (BlueprintSource source = Bundles.open(folder, Optional.empty())) {
      return source.bundle();
    }
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
