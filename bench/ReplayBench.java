import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;

/** Measures replay as one deployment's history grows. See docs/internals/performance.md. */
public final class ReplayBench {
  private static final String ID = "bench";
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins:
        bench: {executor: central_deployment_agent, install: false}
      node_templates:
        member:
          type: cloudify.nodes.Root
          instances: {deploy: 1000}
          interfaces:
            cloudify.interfaces.lifecycle: {create: bench.write, delete: bench.write}
      """;

  private record Writer(String name) implements Plugin {
    @Override
    public Outcome run(Invocation call) {
      Value key = Value.of(call.idempotencyKey());
      call.subject().runner().runtimeProperties().set(ValuePath.of("key"), key);
      return Outcome.done();
    }
  }

  private ReplayBench() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1 || Files.exists(Path.of(arguments[0]))) {
      System.err.println("usage: ReplayBench.java NEW_FOLDER");
      System.exit(2);
    }
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    Path blueprint = Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT);
    Bundle bundle = new Bundle(blueprint, new TreeMap<>());
    Path export = folder.resolve("export.jsonl");
    System.out.println("source  events  state/s  verify/s  live MB");
    for (int cycles : List.of(2, 18)) {
      try (Orrery orrery = open(folder)) {
        await(orrery.deployments().apply(ID, bundle, Arguments.none(), ID));
        for (int cycle = 0; cycle < cycles; cycle++) {
          execute(orrery, "install");
          execute(orrery, "uninstall");
        }
      }
      try (Orrery orrery = open(folder)) {
        Audit audit = await(orrery.audit(ID));
        audit.export(export);
        measure("H2", audit);
      }
      measure("export", Audit.ofExport(export));
    }
  }

  private static Orrery open(Path folder) {
    return Orrery.builder()
        .storage(Storages.inFolder(folder.resolve("data")))
        .plugin(new Writer(ID))
        .build();
  }

  private static void execute(Orrery orrery, String workflow) {
    String id = await(orrery.executions().start(ExecutionRequest.of(ID, workflow, ID))).id();
    if (await(orrery.executions().drive(id)).status() != ExecutionStatus.TERMINATED) {
      throw new IllegalStateException(workflow + " failed");
    }
  }

  private static void measure(String source, Audit audit) {
    var verification = audit.verify(Optional.empty());
    if (verification.fault().isPresent()) {
      throw new IllegalStateException(verification.fault().get().toString());
    }
    long events = verification.events();
    System.out.printf(
        "%-6s %7d %8.0f %9.0f %8.1f%n",
        source,
        events,
        events / medianSeconds(() -> audit.state(Moment.latest())),
        events / medianSeconds(() -> audit.verify(Optional.empty())),
        liveBytes(audit, events) / 1e6);
  }

  private static double medianSeconds(Runnable work) {
    double[] seconds = new double[3];
    for (int run = 0; run < seconds.length; run++) {
      long start = System.nanoTime();
      work.run();
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    return seconds[1];
  }

  /** The most that survives a full collection, of ten taken during one replay. */
  private static long liveBytes(Audit audit, long events) {
    AtomicLong seen = new AtomicLong();
    AtomicLong most = new AtomicLong();
    audit.events(
        EventFilter.ALL,
        event -> {
          if (seen.incrementAndGet() % (events / 10) == 0) {
            System.gc();
            long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            most.accumulateAndGet(used, Math::max);
          }
        });
    return most.get();
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
