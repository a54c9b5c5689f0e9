package dev.orrery.app.plugins.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.api.Arguments;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.persistence.api.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** When real scripts' writes are stored. Each script joins a spoke to the hub. */
@Timeout(120)
class ScriptWritesTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      inputs: {db_password: {default: postgres}}
      node_templates:
        hub: {type: cloudify.nodes.Root}
        spoke:
          type: cloudify.nodes.Root
          instances: {deploy: %d}
          relationships:
            - type: cloudify.relationships.connected_to
              target: hub
              source_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: %s}}
      """;

  @TempDir Path folder;

  private Orrery open() {
    return Orrery.builder()
        .storage(Storages.inFolder(folder.resolve("data")))
        .keyFile(folder.resolve("key"))
        .build();
  }

  /** The script runs in the test's folder. */
  private String install(Orrery orrery, int spokes, String name, String script) throws IOException {
    Path files = Files.createDirectory(folder.resolve("blueprint"));
    Files.writeString(files.resolve(name), script);
    Path main = Files.writeString(files.resolve("main.yaml"), BLUEPRINT.formatted(spokes, name));
    Bundle bundle = new Bundle(main, new TreeMap<>(Map.of(name, files.resolve(name))));
    get(orrery.deployments().apply("demo", bundle, Arguments.none(), "tester"));
    ExecutionRequest request = ExecutionRequest.of("demo", "install", "tester").withTaskRetries(0);
    CommandEnvironment here = new CommandEnvironment(System.getenv(), folder.toString());
    return get(orrery.executions().start(request, here)).id();
  }

  private static Map<String, Value> propertiesOf(Orrery orrery, String node) {
    return get(orrery.deployments().instances("demo")).stream()
        .filter(each -> each.nodeId().equals(node))
        .map(NodeInstanceInfo::runtimeProperties)
        .findFirst()
        .orElseThrow()
        .entries();
  }

  private static <T> T get(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(20);
    }
  }

  @Test
  void aShellScriptsWritesAreStoredWhileItRunsAndWhenTheEngineCloses() throws Exception {
    String script =
        """
        trap 'ctx target instance runtime-properties last words; exit 1' TERM
        ctx target instance runtime-properties member 1
        ctx source instance runtime-properties postgres_port 5433
        sleep 600 & wait
        """;
    String id;
    try (Orrery orrery = open()) {
      id = install(orrery, 1, "join.sh", script);

      await(() -> propertiesOf(orrery, "spoke").containsKey("postgres_port"));
      assertThat(propertiesOf(orrery, "hub")).containsOnlyKeys("member");
    }

    try (Orrery orrery = open()) {
      assertThat(propertiesOf(orrery, "hub")).containsOnlyKeys("member", "last");
      assertThat(get(orrery.executions().unfinished()))
          .extracting(ExecutionInfo::id)
          .containsExactly(id);
    }
  }

  @Test
  void aConflictRepeatsOnlyTheHandler() throws Exception {
    assumeTrue(
        new ProcessBuilder("/bin/sh", "-c", "command -v python3").start().waitFor() == 0,
        "python3 is not installed");
    // The first only reads, which lets the other two read the same value before either writes.
    String script =
        """
        import glob, os, time
        from cloudify import ctx
        ctx.target.instance.runtime_properties
        first = not glob.glob("ran-*")
        open(f"ran-{os.getpid()}", "w").close()
        def merge(mine, latest):
            open("merges", "a").write("x")
            return dict(latest, count=latest.get("count", 0) + 1)
        if not first:
            while len(glob.glob("ran-*")) < 3:
                time.sleep(0.01)
            ctx.target.instance.update(on_conflict=merge)
        """;
    try (Orrery orrery = open()) {
      assertThat(get(orrery.executions().drive(install(orrery, 3, "join.py", script))).error())
          .isEmpty();

      assertThat(propertiesOf(orrery, "hub")).containsEntry("count", Value.of(2));
      assertThat(folder.resolve("merges")).hasContent("xxx");
    }
  }
}
