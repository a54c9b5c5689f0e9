package dev.orrery.app.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.ChildJvm;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The example's script, with three JVMs and a PostgreSQL of its own. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("end-to-end")
class ClusterExampleTest {
  private static final String MISSING = "is not installed";

  @TempDir Path folder;
  private final List<Integer> ports = new ArrayList<>();

  @BeforeEach
  void prepare() throws IOException, InterruptedException {
    RequiredTools.assumeInstalled("/bin/bash");
    List<ServerSocket> sockets = new ArrayList<>();
    while (sockets.size() < 7) {
      sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    }
    for (ServerSocket socket : sockets) {
      ports.add(socket.getLocalPort());
      socket.close();
    }
    String launcher =
        "#!/bin/sh\nexec '%s' \"$@\"\n".formatted(String.join("' '", ChildJvm.command()));
    Path orrery = Files.writeString(folder.resolve("orrery"), launcher);
    assertThat(orrery.toFile().setExecutable(true)).isTrue();
  }

  @AfterEach
  void stop() throws Exception {
    if (!ports.isEmpty()) {
      script("down");
    }
  }

  @Test
  void anyNodeAnswersAndItsBackupOpensInAFolder() throws Exception {
    CommandResult up = script("up");
    Assumptions.assumeFalse(up.err().contains(MISSING), up.err());
    up.succeeded();
    CliFixture cli = new CliFixture(folder);
    cli.environment.put("ORRERY_PASSWORD", Files.readString(folder.resolve("password")));
    Path backup = folder.resolve("backup");

    assertThat(at(1, cli, "cluster", "status", "--json").json()).hasSize(3);
    at(
        2,
        cli,
        "install",
        CliFixture.PROJECT + "/bench/chaos/blueprint/blueprint.yaml",
        "-d",
        "shop",
        "-i",
        "trace=" + folder.resolve("trace"));
    String verified = at(3, cli, "audit", "verify", "shop").out();
    at(1, cli, "backup", backup.toString());

    cli.runExactly(List.of("--data", cli.data.toString(), "restore", backup.toString()))
        .succeeded();
    assertThat(
            cli.runExactly(List.of("--data", cli.data.toString(), "audit", "verify", "shop")).out())
        .isEqualTo(verified);

    script("database", "stop").succeeded();
    assertThat(readiness().statusCode()).isEqualTo(503);
    assertThat(readiness().body()).contains("database");
    script("database", "start").succeeded();
    OrreryProcess.await(() -> readiness().statusCode() == 200);
  }

  private CommandResult at(int node, CliFixture cli, String... words) {
    return cli.runExactly(
            Stream.concat(
                    Stream.of("--server", "http://127.0.0.1:" + ports.get(node)), Stream.of(words))
                .toList())
        .succeeded();
  }

  private HttpResponse<String> readiness() {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:%d/ready".formatted(ports.get(1))))
            .build();
    return HttpClient.newHttpClient()
        .sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .join();
  }

  private CommandResult script(String command, String... more) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of(
                CliFixture.PROJECT.resolve("examples/cluster/cluster").toString(),
                command,
                folder.toString()));
    words.addAll(List.of(more));
    Path err = Files.createTempFile(folder, "script", ".err");
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("ORRERY_"));
    builder.environment().put("ORRERY", folder.resolve("orrery").toString());

    builder
        .environment()
        .put("PORTS", ports.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    return new CommandResult(builder.start().waitFor(), "", Files.readString(err));
  }
}
