package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.access.Role;
import dev.orrery.app.cli.Cli;
import dev.orrery.app.cli.session.Interruption;
import dev.orrery.app.cli.session.Surroundings;
import dev.orrery.app.console.Console;
import dev.orrery.app.server.Served;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A user's folder: blueprints, a data folder, and the files through which tests steer scripts. */
final class Desk {
  static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();
  static final Path SETTINGS = PROJECT.resolve("conf/orrery.conf");

  private static final boolean VIA_SERVER = "server".equals(System.getProperty("orrery.tests.via"));

  final Path folder;
  final Path data;
  final Map<String, String> environment = new HashMap<>();
  String input = "";
  boolean terminal;
  private String settings = "";
  private Served server;

  Desk(Path folder) {
    this.folder = folder;
    this.data = folder.resolve("the data");
  }

  /** Runs a command in this JVM, on the desk's data folder. */
  Outcome run(Object... words) {
    return runExactly(onData(words));
  }

  Outcome runExactly(List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Cli.run(
            new Surroundings(
                "orrery",
                arguments,
                environment,
                Optional.of(SETTINGS),
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new Console(out, err, terminal),
                new Interruption()));
    return new Outcome(status, out.toString(), err.toString());
  }

  /** Starts a command in a JVM of its own. */
  Child start(Object... words) throws IOException {
    return new Child(onData(words), environment, folder);
  }

  /** Starts a command in a JVM of its own, and returns once the script of this step waits. */
  Child heldAt(String step, Object... command) throws IOException, InterruptedException {
    write(step + ".hold", "");
    Child child = start(command);
    try {
      child.runUntil(() -> Files.exists(folder.resolve(step + ".held")));
      return child;
    } catch (AssertionError e) {
      child.close();
      throw e;
    }
  }

  /** The result of a command that must succeed, with {@code --json}. */
  JsonNode query(Object... words) {
    List<String> arguments = onData(words);
    arguments.add("--json");
    return runExactly(arguments).succeeded().json();
  }

  /** A copy of one of the tests' blueprints; its main file. */
  Path blueprint(String name) throws IOException {
    Path copy = Files.createDirectory(folder.resolve(name));
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/blueprints", name))) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    return copy.resolve("blueprint.yaml");
  }

  /** The input that tells scripts where the desk is. */
  String work() {
    return "--inputs=work=" + folder;
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  /** What the scripts have noted, in order. */
  List<String> trace() {
    try {
      Path trace = folder.resolve("trace");
      return Files.exists(trace) ? Files.readAllLines(trace) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void edit(Path file, String from, String to) throws IOException {
    String text = Files.readString(file);
    assertThat(text).contains(from);
    Files.writeString(file, text.replace(from, to));
  }

  private List<String> onData(Object... words) {
    List<String> arguments =
        new ArrayList<>(
            VIA_SERVER
                ? List.of("--server", server().address().toString())
                : List.of("--data", data.toString()));
    Stream.of(words).map(String::valueOf).forEach(arguments::add);
    return arguments;
  }

  private Served server() {
    if (server == null) {
      server = new Served(data, settings);
      BothWays.Clearing.OPEN.add(server);
      environment.put("ORRERY_TOKEN", server.tokenOf(System.getProperty("user.name"), Role.ADMIN));
    }
    return server;
  }

  void assertNothingStored() {
    if (VIA_SERVER) {
      assertThat(query("blueprints", "list")).isEmpty();
    } else {
      assertThat(data).doesNotExist();
    }
  }

  /** How a suggested command names the engine. */
  String where() {
    return VIA_SERVER ? "--server " + server().address() : "--data '" + data + "'";
  }

  /** Has later commands use these settings, and keep Python's environments on the desk. */
  void configure(String settings) throws IOException {
    this.settings =
        "orrery.python.environments = \"%s/environments\"\n%s".formatted(folder, settings);
    environment.put("ORRERY_CONFIG", write("settings.conf", this.settings).toString());
  }

  /** The runtime properties of a node's first instance. */
  JsonNode propertiesOf(String deployment, String node) {
    return query("node-instances", "list", "-d", deployment).findParents("node_id").stream()
        .filter(instance -> instance.get("node_id").asText().equals(node))
        .findFirst()
        .orElseThrow()
        .get("runtime_properties");
  }
}
