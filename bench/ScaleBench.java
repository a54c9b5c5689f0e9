import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;

/** Times scaling a deployment by one, and counts its events. See docs/internals/performance.md. */
public final class ScaleBench {
  private static final String ID = "bench";
  private static final int RUNS = 9;
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins:
        bench: {executor: central_deployment_agent, install: false}
      node_templates:
        hub: {type: cloudify.nodes.Root}
        member:
          type: cloudify.nodes.Root
          instances: {deploy: %d}
          interfaces:
            cloudify.interfaces.lifecycle: {create: bench.write, delete: bench.write}
          relationships:
            - type: cloudify.relationships.connected_to
              target: hub
              source_interfaces:
                cloudify.interfaces.relationship_lifecycle:
                  {establish: bench.write, unlink: bench.write}
      """;

  private record Writer(String name) implements Plugin {
    @Override
    public Outcome run(Invocation call) {
      Value key = Value.of(call.idempotencyKey());
      call.subject().runner().runtimeProperties().set(ValuePath.of("key"), key);
      return Outcome.done();
    }
  }

  private ScaleBench() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1 || Files.exists(Path.of(arguments[0]))) {
      System.err.println("usage: ScaleBench.java NEW_FOLDER");
      System.exit(2);
    }
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    System.out.println("instances  delta  events  median s  slowest s");
    for (int instances : List.of(100, 10_000)) {
      Path blueprint =
          Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT.formatted(instances - 1));
      try (Orrery orrery =
          Orrery.builder()
              .storage(Storages.inFolder(folder.resolve("data-" + instances)))
              .plugin(new Writer(ID))
              .build()) {
        Bundle bundle = new Bundle(blueprint, new TreeMap<>());
        await(orrery.deployments().apply(ID, bundle, Arguments.none(), ID));
        execute(orrery, ExecutionRequest.of(ID, "install", ID));
        measure(orrery, instances, 1);
        measure(orrery, instances, -1);
      }
    }
  }

  private static void measure(Orrery orrery, int instances, int delta) {
    Arguments parameters =
        Arguments.none()
            .with("scalable_entity_name", Value.of("member"))
            .with("delta", Value.of(delta));
    long before = events(orrery);
    double[] seconds = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      execute(orrery, ExecutionRequest.of(ID, "scale", ID).withParameters(parameters));
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    System.out.printf(
        "%9d %+6d %7d %9.2f %10.2f%n",
        instances, delta, (events(orrery) - before) / RUNS, seconds[RUNS / 2], seconds[RUNS - 1]);
  }

  private static long events(Orrery orrery) {
    return await(orrery.audit(ID)).verify(Optional.empty()).events();
  }

  private static void execute(Orrery orrery, ExecutionRequest request) {
    String id = await(orrery.executions().start(request)).id();
    ExecutionInfo ended = await(orrery.executions().drive(id));
    if (ended.error().isPresent()) {
      throw new IllegalStateException(ended.error().get());
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
