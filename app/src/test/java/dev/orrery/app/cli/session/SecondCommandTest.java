package dev.orrery.app.cli.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SecondCommandTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_4
      imports: [cloudify/types/types.yaml]
      inputs: {work: {}, size: {default: 1}}
      node_templates:
        a:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create: {implementation: a.sh, inputs: {work: {get_input: work}, size: {get_input: size}}}
      """;

  @Test
  void itsScriptsGetItsEnvironmentAndNoneOfTheHolders(@TempDir Path folder) throws Exception {
    CliFixture first = new CliFixture(folder);
    CliFixture second = new CliFixture(folder);
    first.write(
        "slow/a.sh", "touch \"$work/held\"; until [ -e \"$work/go\" ]; do sleep 0.05; done");
    first.write(
        "app/a.sh", "echo \"$CLOUD ${HOME-unset}\" >>\"$work/trace\"; [ $CLOUD != broken ]");
    Path slow = first.write("slow/blueprint.yaml", BLUEPRINT);
    Path app = first.write("app/blueprint.yaml", BLUEPRINT);
    CompletableFuture<CommandResult> holder =
        CompletableFuture.supplyAsync(
            () -> first.run("install", slow, first.work()), task -> new Thread(task).start());
    try {
      while (!Files.exists(folder.resolve("held")) && !holder.isDone()) {
        Thread.sleep(20);
      }
      second.environment.put("PATH", System.getenv("PATH"));
      second.environment.put("CLOUD", "broken");
      second.run("install", app, second.work(), "--task-retries", "0").exited(1);
      second.environment.put("CLOUD", "resumed");
      String id = second.query("executions", "list", "-d", "app").at("/0/id").asText();
      second.run("executions", "resume", id).succeeded();
      second.environment.put("CLOUD", "updated");
      String instance = second.query("node-instances", "list", "-d", "app").at("/0/id").asText();
      second
          .run("deployments", "update", "app", "-i", "size=2", "--reinstall-list", instance)
          .succeeded();
    } finally {
      first.write("go", "");
      holder.join().succeeded();
    }

    assertThat(second.trace()).containsExactly("broken unset", "resumed unset", "updated unset");
  }
}
