import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Times many seeds, and sweeps, on one warm simulator. See docs/internals/performance.md. */
public final class SimulatorBench {
  private static final int SEEDS = 1_000;

  private static final String HEAD =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      plugins:
        cloud: {executor: central_deployment_agent, install: false}
      node_types:
        Part:
          derived_from: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create: cloud.create
              configure: cloud.configure
              start: cloud.start
      outputs:
        address: {value: {get_attribute: [n0, address]}}
      node_templates:
        n0: {type: Part}
      """;
  private static final String NODE =
      """
        n%d:
          type: Part
          relationships: [{type: cloudify.relationships.connected_to, target: n%d}]
      """;

  private SimulatorBench() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 3 || !List.of("seeds", "sweeps").contains(arguments[1])) {
      System.err.println("usage: SimulatorBench.java FOLDER seeds|sweeps THREADS");
      System.exit(2);
    }
    Path folder = Path.of(arguments[0]);
    int threads = Integer.parseInt(arguments[2]);
    try (Simulator simulator = new Simulator()) {
      Simulation ten = install(folder, 10).using(simulator).threads(threads);
      if (arguments[1].equals("seeds")) {
        measure("seeds", 20, round -> ten.seed((long) round * SEEDS).explore("install", SEEDS));
      } else {
        // The smaller goes first, which leaves the JVM warm for the larger.
        measure("a sweep of 10 instances", 150, round -> ten.seed(round).sweep("install"));
        Simulation hundred = install(folder, 100).using(simulator).threads(threads);
        measure("a sweep of 100 instances", 1, round -> hundred.sweep("install"));
      }
    }
  }

  /** A binary tree of nodes, each of which writes a runtime property as it is created. */
  private static Simulation install(Path folder, int nodes) throws IOException {
    StringBuilder text = new StringBuilder(HEAD);
    for (int node = 1; node < nodes; node++) {
      text.append(NODE.formatted(node, (node - 1) / 2));
    }
    Path own = Files.createDirectories(folder.resolve("nodes-" + nodes));
    Simulation simulation = Simulation.of(Files.writeString(own.resolve("blueprint.yaml"), text));
    for (int node = 0; node < nodes; node++) {
      Script create = Script.succeed().setting("address", Value.of("10.0.0." + node));
      simulation = simulation.on("n" + node, "create", create);
    }
    return simulation;
  }

  /** Prints the first round, and the median of the last five. */
  private static void measure(String what, int rounds, IntFunction<Findings> work) {
    double[] seconds = new double[rounds];

    Findings findings = null;
    for (int round = 0; round < rounds; round++) {
      long start = System.nanoTime();

      findings = work.apply(round);
      seconds[round] = (System.nanoTime() - start) / 1e9;

      if (!findings.deviations().isEmpty()) {
        throw new IllegalStateException(findings.deviations().get(0).toString());
      }
    }
    int runs = findings.runs();
    System.out.printf(
        "%s: %d runs of %d writes in %.3f s, %.0f a second (in the first round %.0f)%n",
        what,
        runs,
        findings.baseline().writes(),
        median(seconds),
        runs / median(seconds),
        runs / seconds[0]);
  }

  private static double median(double[] all) {
    double[] last = Arrays.copyOfRange(all, Math.max(0, all.length - 5), all.length);
    Arrays.sort(last);
    return last[last.length / 2];
  }
}
