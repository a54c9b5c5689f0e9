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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;

/**
 * Times whole commands on a new deployment and on an old one. See docs/internals/performance.md.
 */
public final class LongLifeBench {
  private static final String ID = "bench";
  private static final int PAST_EXECUTIONS = 10_000;
  private static final int RUNS = 5;
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      node_templates:
        database:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: work.sh, start: work.sh, stop: work.sh}
            care: {backup: work.sh, break: fail.sh}
        web:
          type: cloudify.nodes.Root
          instances: {deploy: 3}
          interfaces:
            cloudify.interfaces.lifecycle: {create: work.sh, start: work.sh, stop: work.sh}
          relationships: [{type: cloudify.relationships.connected_to, target: database}]
      outputs:
        key: {value: {get_attribute: [database, key]}}
      """;

  private static final List<ExecutionRequest> ROUTINE =
      List.of(
          request("scale", "scalable_entity_name=web", "delta=1"),
          request("restart"),
          request("scale", "scalable_entity_name=web", "delta=-1"),
          request("execute_operation", "operation=care.backup"));

  private record Command(String words, int exitCode) {}

  private static final List<Command> COMMANDS =
      List.of(
          new Command("node-instances list -d bench", 0),
          new Command("deployments outputs bench", 0),
          new Command("executions start restart -d bench", 0),
          new Command(
              "executions start execute_operation -d bench -p operation=care.break --task-retries 0",
              1));

  /** Stands in for the scripts, so that the past takes minutes. */
  private record Writer(String name) implements Plugin {
    @Override
    public Outcome run(Invocation call) {
      Value key = Value.of(call.idempotencyKey());
      call.subject().runner().runtimeProperties().set(ValuePath.of("key"), key);
      return Outcome.done();
    }
  }

  private LongLifeBench() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (arguments.length != 1) {
      System.err.println("usage: LongLifeBench.java FOLDER");
      System.exit(2);
    }
    Path folder = Path.of(arguments[0]);
    List<Path> stores = List.of(folder.resolve("new"), folder.resolve("old"));
    if (!Files.exists(stores.get(1))) {
      Bundle bundle = write(Files.createDirectories(folder));
      live(stores.get(0), bundle, 1);
      live(stores.get(1), bundle, PAST_EXECUTIONS);
    }
    time(stores.get(0), COMMANDS.get(0)); // The launcher may have to build first.
    System.out.println("  new s   old s  ratio  slowest old s");
    for (Command command : COMMANDS) {
      double[][] seconds = new double[stores.size()][RUNS];
      for (int run = 0; run < RUNS; run++) {
        for (int store = 0; store < stores.size(); store++) {
          seconds[store][run] = time(stores.get(store), command);
        }
      }
      Arrays.stream(seconds).forEach(Arrays::sort);
      double young = seconds[0][RUNS / 2];
      double old = seconds[1][RUNS / 2];
      System.out.printf(
          "%7.2f %7.2f %6.2f %14.2f  %s%n",
          young, old, old / young, seconds[1][RUNS - 1], command.words());
    }
  }

  private static Bundle write(Path folder) throws IOException {
    Path work = Files.writeString(folder.resolve("work.sh"), "#!/bin/sh\necho working\n");
    Path fail = Files.writeString(folder.resolve("fail.sh"), "#!/bin/sh\necho broken\nexit 1\n");
    return new Bundle(
        Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT),
        new TreeMap<>(Map.of("work.sh", work, "fail.sh", fail)));
  }

  private static void live(Path store, Bundle bundle, int executions) {
    try (Orrery orrery =
        Orrery.builder().storage(Storages.inFolder(store)).plugin(new Writer("script")).build()) {
      await(orrery.deployments().apply(ID, bundle, Arguments.none(), ID));
      execute(orrery, request("install"));
      for (int done = 1; done < executions; done++) {
        execute(orrery, ROUTINE.get(done % ROUTINE.size()));
      }
      long events = await(orrery.audit(ID)).verify(Optional.empty()).events();
      System.out.printf("%s: %d executions, %d events%n", store, executions, events);
    }
  }

  private static ExecutionRequest request(String workflow, String... parameters) {
    Arguments given = Arguments.none();
    for (String parameter : parameters) {
      String[] sides = parameter.split("=");
      given = given.withText(sides[0], sides[1]);
    }
    return ExecutionRequest.of(ID, workflow, ID).withParameters(given);
  }

  private static void execute(Orrery orrery, ExecutionRequest request) {
    String id = await(orrery.executions().start(request)).id();
    ExecutionInfo ended = await(orrery.executions().drive(id));
    if (ended.error().isPresent()) {
      throw new IllegalStateException(ended.error().get());
    }
  }

  private static double time(Path store, Command command) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of("bin/orrery", "--data", store.toString()));
    words.addAll(List.of(command.words().split(" ")));
    long start = System.nanoTime();
    Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes());
    if (process.waitFor() != command.exitCode()) {
      throw new IllegalStateException(words + " ended unexpectedly:\n" + output);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
