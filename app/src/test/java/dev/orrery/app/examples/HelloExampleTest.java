package dev.orrery.app.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
@Tag("end-to-end")
class HelloExampleTest {
  @Test
  void thePageAnswersFromTheEndOfInstallUntilUninstall(@TempDir Path folder) throws Exception {
    CliFixture cli = new CliFixture(folder);
    Path hello = CliFixture.PROJECT.resolve("examples/hello/blueprint.yaml");
    URI page;
    try (OrreryProcess install = cli.start("install", hello, "-i", "greeting=Hi", "--json")) {
      page = URI.create(install.outcome().succeeded().json().get("url").asText());
      assertThat(read(page)).isEqualTo("Hi! This is visit 1.\n");
      assertThat(read(page)).isEqualTo("Hi! This is visit 2.\n");
    } finally {
      cli.run("uninstall", "hello").succeeded();
    }

    assertThatThrownBy(() -> read(page)).isInstanceOf(ConnectException.class);
    assertThat(cli.query("node-instances", "list").findValuesAsText("home"))
        .hasSize(2)
        .allSatisfy(home -> assertThat(Path.of(home)).doesNotExist());
  }

  private static String read(URI page) throws IOException {
    try (InputStream body = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
