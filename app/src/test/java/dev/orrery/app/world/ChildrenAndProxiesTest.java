package dev.orrery.app.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.ValuePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a parent's and a consumer's workflows do to the deployments behind their nodes. */
class ChildrenAndProxiesTest {
  private static final String CHILD =
      """
      inputs:
        size: {default: small, constraints: [{valid_values: [small, large]}]}
        spare: {type: integer, required: false}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create: &named {implementation: world.create, inputs: {name: store}}
              start: {<<: *named, implementation: world.start}
              stop: {<<: *named, implementation: world.stop}
              delete: {<<: *named, implementation: world.delete}
            cloudify.interfaces.validation:
              check_status: {<<: *named, implementation: world.check_status}
      capabilities: {size: {value: {get_input: size}}, version: {value: VERSION}}
      """;

  private static final String HOLDER =
      """
      node_templates:
        held: {type: cloudify.nodes.SharedResource, properties: {resource_config: {deployment: {id: %s}}}}
      """;

  @TempDir Path folder;
  private final ModelEngine engine = new ModelEngine(1);

  @AfterEach
  void close() {
    engine.close();
  }

  private Bundle blueprint(String body) {
    return RandomBlueprint.write(folder.resolve("blueprint.yaml"), body);
  }

  private Bundle withProxyPlugin(String body) throws IOException {
    Bundle bundle = blueprint(body);
    String text = Files.readString(bundle.mainFile());
    Files.writeString(
        bundle.mainFile(),
        text.replace("types.yaml]", "types.yaml, 'plugin:cloudify-proxy-plugin']"));
    return bundle;
  }

  private void install(String id, Bundle bundle, String inputs) {
    engine.create(id, bundle, inputs);
    assertThat(engine.execute(id, "install", "{}").error()).isEmpty();
  }

  /** A parent that brings this version of its child's blueprint in an archive. */
  private Bundle parent(String version, String inputs) throws IOException {
    Path archive = folder.resolve("child.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      zip.putNextEntry(new ZipEntry("child/blueprint.yaml"));
      Files.copy(blueprint(CHILD.replace("VERSION", version)).mainFile(), zip);
    }
    String body =
        """
        node_templates:
          component:
            type: cloudify.nodes.Component
            properties:
              resource_config:
                blueprint: {id: kid, blueprint_archive: child.zip}
                deployment: {id: child, inputs: %s}
        """;
    return new Bundle(
        blueprint(body.formatted(inputs)).mainFile(), new TreeMap<>(Map.of("child.zip", archive)));
  }

  private ExecutionInfo update(Bundle bundle, String inputs) {
    UpdateRequest request =
        UpdateRequest.of("app", ModelEngine.USER)
            .withFiles(bundle)
            .withInputs(ModelEngine.arguments(inputs));
    return engine.finish(
        engine.await(orrery -> orrery.deployments().update(request)).value().execution().id());
  }

  private String property(String nodeId, String path) {
    return engine.instances("app").stream()
        .filter(each -> each.nodeId().equals(nodeId))
        .flatMap(
            each ->
                ValuePath.parse(path).find(Sensitives.reveal(each.runtimeProperties())).stream())
        .findFirst()
        .orElseThrow()
        .display();
  }

  private List<String> blueprintIds() {
    return engine.await(orrery -> orrery.blueprints().list()).stream()
        .map(BlueprintInfo::id)
        .toList();
  }

  @Test
  void aChildWhoseUpdateIsRefusedStaysAndTheNextUpdateReachesIt() throws IOException {
    install("app", parent("v1", "{size: small}"), "{}");

    assertThat(update(parent("v1", "{size: lrage}"), "{}").error().orElseThrow())
        .contains("must be one of");
    assertThat(update(parent("v1", "{size: large}"), "{}").error()).isEmpty();
    assertThat(property("component", "capabilities.size")).isEqualTo("large");
    assertThat(update(parent("v1", "{}"), "{}").error()).isEmpty();

    assertThat(property("component", "capabilities.size")).isEqualTo("small");
    assertThat(engine.world.destroyed).isEmpty();
  }

  @Test
  void aChildThatWouldBeReplacedStaysIfItsSuccessorsInputsAreWrong() throws IOException {
    engine.upload("kid", blueprint(CHILD));
    String owner =
        """
        inputs: {size: {}}
        node_templates:
          owner:
            type: cloudify.nodes.BlueprintDeployment
            properties: {blueprint_id: kid}
            interfaces:
              cloudify.interfaces.lifecycle:
                create: {inputs: {deployment_inputs: {size: {get_input: size}}}}
        """;
    install("app", withProxyPlugin(owner), "{'size': 'small'}");

    assertThatThrownBy(() -> update(withProxyPlugin(owner), "{'size': 'lrage'}"))
        .hasMessageContaining("must be one of");
    assertThat(engine.world.destroyed).isEmpty();
    assertThat(update(withProxyPlugin(owner), "{'size': 'large'}").error()).isEmpty();
  }

  @Test
  void aChildFollowsANewArchiveAndNoVersionIsLeftBehind() throws IOException {
    install("app", parent("v1", "{}"), "{}");

    for (String version : List.of("v2", "v3")) {
      assertThat(update(parent(version, "{}"), "{}").error()).isEmpty();
      assertThat(property("component", "capabilities.version")).isEqualTo(version);
      assertThat(blueprintIds()).hasSize(2);
    }
    engine.execute("app", "uninstall", "{}");

    assertThat(blueprintIds()).containsExactly("app");
  }

  @Test
  void aFailedHealOfAChildDoesNotUninstallIt() throws IOException {
    install("app", parent("v1", "{}"), "{}");
    engine.world.fail("db", "check_status", 9);
    engine.world.fail("db", "delete", 2);

    assertThat(engine.execute("app", "heal", "{}").error().orElseThrow())
        .contains("force_reinstall");
    assertThat(engine.world.destroyed).isEmpty();
  }

  @Test
  void neitherARestartNorAResumeUninstallsAChild() throws IOException {
    engine.create("app", parent("v1", "{}"), "{}");
    engine.world.fail("db", "start", 2);
    String failed = engine.execute("app", "install", "{}").id();

    engine.await(orrery -> orrery.executions().resume(failed, false, ModelEngine.USER));
    assertThat(engine.finish(failed).error()).isEmpty();
    engine.world.trace.clear();
    assertThat(engine.execute("app", "restart", "{}").error()).isEmpty();

    assertThat(String.join("", engine.world.trace)).containsSubsequence(".stop", ".start");
    assertThat(engine.world.destroyed).isEmpty();
  }

  @Test
  void aProxyAndItsSourceFollowAnUpdateToAnotherProducer() throws IOException {
    for (String colour : List.of("blue", "green")) {
      install(
          colour,
          blueprint(RandomBlueprint.PRODUCER.replace("capabilities", "outputs")),
          "{'colour': '%s'}".formatted(colour));
    }
    Bundle consumer =
        withProxyPlugin(
            """
            inputs: {site: {}}
            node_templates:
              proxy:
                type: cloudify.nodes.DeploymentProxy
                properties: {inherit_outputs: [colour]}
                interfaces: {cloudify.interfaces.lifecycle: {create: {inputs: {deployment_id: {get_input: site}}}}}
              web:
                type: cloudify.nodes.Root
                relationships: [{type: cloudify.relationships.connected_to_proxy, target: proxy}]
            """);

    install("app", consumer, "{'site': 'blue'}");

    assertThat(update(consumer, "{'site': 'green'}").error()).isEmpty();

    assertThat(List.of(property("proxy", "colour"), property("web", "colour")))
        .containsOnly("green");
    assertThat(engine.execute("blue", "uninstall", "{}").error()).isEmpty();
  }

  @Test
  void aHeldValueFollowsASecretAndAnInputThroughAChainOfCapabilities() {
    engine.await(orrery -> orrery.secrets().create("login", "first", false, ModelEngine.USER));
    String offering =
        "node_templates: {a: {type: cloudify.nodes.Root}}\ncapabilities: {login: {value: %s}}\n";
    install(
        "root",
        blueprint(
            "inputs: {user: {}}\n"
                + offering.formatted("{concat: [{get_input: user}, ':', {get_secret: login}]}")),
        "{'user': 'a'}");
    install("near", blueprint(offering.formatted("{get_capability: [root, login]}")), "{}");
    install("far", blueprint(offering.formatted("{get_capability: [near, login]}")), "{}");
    install("app", blueprint(HOLDER.formatted("far")), "{}");

    engine.await(orrery -> orrery.secrets().update("login", "second", false));
    engine.settle();
    assertThat(property("held", "capabilities.login")).isEqualTo("a:second");

    engine.execute("root", "update", "{'inputs': {'user': 'b'}}");
    assertThat(property("held", "capabilities.login")).isEqualTo("b:second");
  }
}
