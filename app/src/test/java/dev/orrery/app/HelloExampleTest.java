package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class HelloExampleTest {
  @Test
  void thePageAnswersFromTheEndOfInstallUntilUninstall(@TempDir Path folder) throws Exception {
    Desk desk = new Desk(folder);
    Path hello = Desk.PROJECT.resolve("examples/hello/blueprint.yaml");
    URI page;
    try (Child install = desk.start("install", hello, "-i", "greeting=Hi", "--json")) {
      page = URI.create(install.outcome().succeeded().json().get("url").asText());
      assertThat(read(page)).isEqualTo("Hi! This is visit 1.\n");
      assertThat(read(page)).isEqualTo("Hi! This is visit 2.\n");
    } finally {
      desk.run("uninstall", "hello").succeeded();
    }

    assertThatThrownBy(() -> read(page)).isInstanceOf(ConnectException.class);
    assertThat(desk.query("node-instances", "list").findValuesAsText("home"))
        .hasSize(2)
        .allSatisfy(home -> assertThat(Path.of(home)).doesNotExist());
  }

  private static String read(URI page) throws IOException {
    try (InputStream body = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
