package dev.orrery.app.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("end-to-end")
class RollingUpdateExampleTest {
  private static final String ID = "rolling-update";

  @Test
  void noRequestFailsDuringAGoodUpdateOrABadOneThatIsRolledBack(@TempDir Path folder)
      throws Exception {
    RequiredTools.assumeInstalled("python3");
    CliFixture cli = new CliFixture(folder);
    Queue<String> answers = new ConcurrentLinkedQueue<>();
    AtomicBoolean asking = new AtomicBoolean(true);
    try {
      cli.run(
              "install",
              CliFixture.PROJECT.resolve("examples/rolling-update/blueprint.yaml"),
              "-i",
              "port=0")
          .succeeded();
      URI balancer = URI.create(cli.query("deployments", "outputs", ID).get("url").asText());
      CompletableFuture<Void> client =
          CompletableFuture.runAsync(
              () -> {
                while (asking.get()) {
                  answers.add(ask(balancer));
                }
              });

      cli.run("deployments", "update", ID, "-i", "version=v2").succeeded();
      CommandResult bad =
          cli.run("deployments", "update", ID, "-i", "version=broken", "--rollback-on-failure");
      asking.set(false);
      client.join();

      assertThat(bad.exited(1).err())
          .contains("batch 1 of 3", "the status 500", "It was rolled back")
          .doesNotContain("To carry on");
      assertThat(Set.copyOf(answers))
          .isNotEmpty()
          .allMatch(answer -> answer.matches("v[12] from web_\\w+\n"));
      assertThat(List.of(ask(balancer), ask(balancer), ask(balancer)))
          .doesNotHaveDuplicates()
          .allMatch(answer -> answer.startsWith("v2 "));
      assertThat(cli.run("deployments", "update", ID, "-i", "version=broken").exited(1).err())
          .contains("To go back", "--to-revision 4");
    } finally {
      asking.set(false);
      cli.run("uninstall", ID).succeeded();
    }
  }

  private static String ask(URI balancer) {
    try (InputStream answer = balancer.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return e.toString();
    }
  }
}
