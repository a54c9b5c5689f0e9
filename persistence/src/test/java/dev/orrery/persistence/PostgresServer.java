package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real server for one test class, in a temporary folder and on loopback. */
final class PostgresServer implements ExecutionCondition, BeforeAllCallback, AfterAllCallback {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private Path programs;
  private Path folder;
  private int port;
  private int databases;

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** A report names the tests that a condition skips, but not those after a failed assumption. */
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return Uncheck.get(PostgresServer::findPrograms).isPresent()
        ? ConditionEvaluationResult.enabled("PostgreSQL is installed")
        : ConditionEvaluationResult.disabled("PostgreSQL is not installed");
  }

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    programs = findPrograms().orElseThrow();
    folder = Files.createTempDirectory("orrery-postgres");
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    port = freePort();
    run("initdb", "-E", "UTF8", "--locale", "C", "-U", "orrery", "-A", "trust", "--no-sync");
    start();
  }

  private static Optional<Path> findPrograms() throws IOException {
    List<Path> places = new ArrayList<>();
    Pattern.compile(":").splitAsStream(System.getenv("PATH")).map(Path::of).forEach(places::add);
    Path debian = Path.of("/usr/lib/postgresql");
    if (Files.isDirectory(debian)) {
      try (Stream<Path> versions = Files.list(debian)) {
        versions.forEach(version -> places.add(version.resolve("bin")));
      }
    }
    return places.stream().filter(place -> Files.isExecutable(place.resolve("initdb"))).findFirst();
  }

  void start() throws Exception {
    run(
        "pg_ctl",
        "start",
        "-l",
        folder + "/log",
        "-o",
        "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories=");
  }

  void stop() throws Exception {
    run("pg_ctl", "stop", "-m", "immediate");
  }

  /** The URL of a new, empty database. */
  String newDatabase() {
    return copyOf("template1");
  }

  /** The URL of a copy of the database with this name. */
  String copyOf(String template) {
    String name = "test" + ++databases;
    try (Connection connection = DriverManager.getConnection(urlOf("postgres"));
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE DATABASE " + name + " TEMPLATE " + template);
      return urlOf(name);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static Storage open(String url) {
    return Storages.inPostgres(url, Optional.empty(), Optional.empty());
  }

  private String urlOf(String name) {
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=orrery".formatted(port, name);
  }

  private void run(String program, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(
          List.of("setpriv", "--reuid", "postgres", "--regid", "postgres", "--init-groups"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-D", folder + "/data"));
    command.addAll(List.of(arguments));
    Path said = folder.resolve("said");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(said.toFile())
            .start();
    assertThat(process.waitFor()).as(Files.readString(said)).isZero();
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    if (folder != null) {
      stop();
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
