package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static dev.orrery.dsl.api.TestBlueprints.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.PluginProperties;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportsTest {
  private static final String VERSION = "tosca_definitions_version: cloudify_dsl_1_3\n";

  @TempDir Path folder;

  private Plan compile(String text) {
    return new BlueprintCompiler()
        .compile(write(folder.resolve("main.yaml"), VERSION + text))
        .orElseThrow();
  }

  @Test
  void pathsAreRelativeToTheImportingFileAndCyclesAreHarmless() {
    write(folder.resolve("parts/a.yaml"), "imports: [b.yaml]\ninputs: {a: {}}");
    write(
        folder.resolve("parts/b.yaml"),
        "imports: [../parts/a.yaml, ../main.yaml]\ninputs: {b: {}}");

    assertThat(compile("imports: [parts/a.yaml]\ninputs: {own: {}}").inputs().keySet())
        .containsExactly("own", "a", "b");
  }

  @Test
  void theImportMapWinsOverTheLibrary() {
    Path own = write(folder.resolve("elsewhere/types.yaml"), "inputs: {mapped: {}}");
    Path main = write(folder.resolve("main.yaml"), TestBlueprints.HEAD);

    Plan plan =
        new BlueprintCompiler()
            .withImportMap(Map.of("cloudify/types/types.yaml", own))
            .compile(main)
            .orElseThrow();

    assertThat(plan.inputs()).containsOnlyKeys("mapped");
    assertThat(plan.workflows()).isEmpty();
  }

  @Test
  void aNamespacePrefixesNamesAndTheReferencesToThem() {
    write(folder.resolve("start.sh"), "");
    write(folder.resolve("outer.yaml"), "imports: [inner--db.yaml]");
    write(
        folder.resolve("db.yaml"),
        """
        imports: [cloudify/types/types.yaml]
        inputs: {port: {type: integer, default: 5432}}
        node_types:
          Db: {derived_from: cloudify.nodes.Root, properties: {port: {}}}
        node_templates:
          vm: {type: cloudify.nodes.Compute}
          db:
            type: Db
            properties: {port: [{get_input: port}, {get_attribute: [vm, ip]}, {get_attribute: [SELF, x]}]}
            relationships: [{type: cloudify.relationships.contained_in, target: vm}]
            interfaces: {life: {start: start.sh, stop: script.script_runner.tasks.run}}
        """);

    Node db = compile("imports: [outer--outer.yaml]").nodes().get("outer--inner--db");

    assertThat(db.typeHierarchy()).containsExactly("cloudify.nodes.Root", "outer--inner--Db");
    assertThat(db.hostId()).contains("outer--inner--vm");
    assertThat(db.properties().get("port").asWritten())
        .isEqualTo(
            value(
                "[{get_input: outer--inner--port}, {get_attribute: [outer--inner--vm, ip]}, {get_attribute: [SELF, x]}]"));
    assertThat(Expression.asWritten(db.operations().get("life.start").inputs()))
        .isEqualTo(value("{script_path: outer--inner--start.sh}"));
    assertThat(db.operations().get("life.stop").plugin()).isEqualTo("script");
  }

  @Test
  void aTemplateOfOnlyRelationshipsExtendsItsNamesake() {
    write(
        folder.resolve("app.yaml"),
        """
        node_templates:
          db: {type: cloudify.nodes.Root}
          app: {type: cloudify.nodes.Root, relationships: [{type: cloudify.relationships.depends_on, target: db}]}
        """);

    Plan plan =
        compile(
            """
        imports: [cloudify/types/types.yaml, app.yaml]
        node_templates:
          cache: {type: cloudify.nodes.Root}
          app: {relationships: [{type: cloudify.relationships.depends_on, target: cache}]}
        """);

    assertThat(plan.nodes().get("app").relationships())
        .extracting(Relationship::targetId)
        .containsExactly("cache", "db");
  }

  @Test
  void anImportSetsItsPluginsProperties() {
    write(
        folder.resolve("plugin.yaml"),
        "plugins: {cloud: {executor: host_agent, install: false, properties: {region: {type: string}}}}");
    Path main =
        write(
            folder.resolve("main.yaml"),
            "tosca_definitions_version: cloudify_dsl_1_5\nimports: [{plugin.yaml: {region: north}}]");

    Value.Dict plugin = new BlueprintCompiler().compile(main).orElseThrow().plugins().get("cloud");

    assertThat(ValuePath.parse("properties.region.value").find(plugin)).contains(Value.of("north"));
  }

  @Test
  void anyImportOfAPluginSetsItsPropertiesAndTheFirstValueCounts() {
    write(
        folder.resolve("plugin.yaml"),
        "plugins: {cloud: {executor: host_agent, install: false, properties: {a: {type: string}, b: {type: string}}}}");
    write(folder.resolve("part.yaml"), "imports: [{plugin.yaml: {a: part, b: part}}]");
    Path main =
        write(
            folder.resolve("main.yaml"),
            "tosca_definitions_version: cloudify_dsl_1_5\nimports: [part.yaml, {plugin.yaml: {a: main}}]");

    var compiled = new BlueprintCompiler().compile(main);

    assertThat(new PluginProperties(compiled.orElseThrow().plugins().get("cloud")).values())
        .isEqualTo(Map.of("a", Expression.text("main"), "b", Expression.text("part")));
    assertThat(compiled.diagnostics().render()).contains("another import has set 'a'");
  }

  @Test
  void aFileAsPeopleSaveItGivesTheSamePlan() {
    String text =
        TestBlueprints.HEAD
            + "description: |\n  Déjà vu,\n  twice\nnode_templates:\n  café: {type: cloudify.nodes.Root}\n";
    Path clean = write(folder.resolve("clean.yaml"), text);
    Path saved =
        write(
            folder.resolve("my documents/saved copy.yaml"),
            "\ufeff---\r\n" + text.replace("\n", "\r\n"));

    assertThat(new BlueprintCompiler().compile(saved).orElseThrow())
        .isEqualTo(new BlueprintCompiler().compile(clean).orElseThrow());
  }
}
