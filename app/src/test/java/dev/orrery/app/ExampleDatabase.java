package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** The PostgreSQL of the cluster example, alone, on loopback. */
final class ExampleDatabase implements AutoCloseable {
  private final Path folder;
  private final String url;
  private final String password;

  ExampleDatabase(Path folder) throws IOException, InterruptedException {
    Tools.assumeInstalled("/bin/bash");
    this.folder = folder;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Files.writeString(folder.resolve("ports"), free.getLocalPort() + "\n");
      url = "jdbc:postgresql://127.0.0.1:%d/postgres".formatted(free.getLocalPort());
    }
    control("start");
    password = Files.readString(folder.resolve("database-password"));
  }

  Map<String, String> variables() {
    return Map.of(
        "ORRERY_JDBC_URL", url, "ORRERY_JDBC_USER", "orrery", "ORRERY_JDBC_PASSWORD", password);
  }

  void run(String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, "orrery", password);
        Statement sql = connection.createStatement()) {
      sql.execute(script);
    }
  }

  private void control(String command) throws IOException {
    String script = Desk.PROJECT.resolve("examples/cluster/cluster").toString();
    Process process =
        new ProcessBuilder(script, "database", folder.toString(), command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    String said = new String(process.getErrorStream().readAllBytes(), UTF_8);
    assumeFalse(said.contains("is not installed"), said);
    assertThat(process.onExit().join().exitValue()).as(said).isZero();
  }

  @Override
  public void close() throws IOException {
    control("stop");
  }
}
