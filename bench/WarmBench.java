import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Times compiling and simulating in a warm JVM. See docs/internals/performance.md. */
public final class WarmBench {
  private static final String HEAD =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      inputs:
        region: {default: north}
      node_types:
        Part:
          derived_from: cloudify.nodes.Root
          properties: {label: {type: string}, port: {type: integer}, settings: {}}
      node_templates:
        n0: {type: Part, properties: {label: first, port: 0, settings: {}}}
      """;
  private static final String NODE =
      """
        n%1$d:
          type: Part
          properties:
            label: {concat: [{get_input: region}, '-%1$d']}
            port: %1$d
            settings: {upstream: {get_property: [n%2$d, port]}, tags: [a, b, c]}
          relationships:
            - {type: cloudify.relationships.depends_on, target: n%2$d}
            - {type: cloudify.relationships.connected_to, target: n%3$d}
      """;

  private WarmBench() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1) {
      System.err.println("usage: WarmBench.java FOLDER");
      System.exit(2);
    }
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    // The larger goes first, which leaves the JVM warm for the smaller.
    for (int nodes : List.of(10_000, 1_000)) {
      Path blueprint = write(folder.resolve("nodes-" + nodes + ".yaml"), nodes);
      measure("compile " + nodes + " nodes", () -> compile(blueprint));
    }
    for (Duration interval : List.of(Duration.ofSeconds(1), Duration.ofSeconds(15))) {
      int retries = (int) Duration.ofHours(1).dividedBy(interval);
      Simulation hour =
          Simulation.of(Path.of("examples/shop/blueprint.yaml"))
              .retries(retries, interval)
              .on("database", "start", Script.failTimes(retries).thenSucceed());
      measure("simulate an hour of " + retries + " retries", () -> hour.execute("install"));
    }
  }

  private static Path write(Path file, int nodes) throws IOException {
    StringBuilder text = new StringBuilder(HEAD);
    for (int node = 1; node < nodes; node++) {
      text.append(NODE.formatted(node, (node - 1) / 2, (node - 1) / 7));
    }
    return Files.writeString(file, text);
  }

  private static void compile(Path blueprint) {
    AtomicLong ids = new AtomicLong();
    BlueprintCompiler.instantiate(
            new BlueprintCompiler().compile(blueprint).orElseThrow(),
            Value.Dict.EMPTY,
            name -> name + "_" + ids.incrementAndGet())
        .orElseThrow();
  }

  /** Prints the median of the last five of twelve runs. */
  private static void measure(String what, Runnable work) {
    long[] times = new long[5];
    for (int run = 0; run < 12; run++) {
      long start = System.nanoTime();
      work.run();
      times[run % times.length] = System.nanoTime() - start;
    }
    Arrays.sort(times);
    System.out.printf("%-36s %5d ms%n", what, times[2] / 1_000_000);
  }
}
