import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.persistence.api.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * Times how soon a proxy hears of its producer, and what waiting costs. See
 * docs/internals/performance.md.
 */
public final class ProxyBench {
  private static final String USER = "bench";
  private static final int WARM_UP = 20;
  private static final int RUNS = 51;
  private static final int WAITING = 1000;
  private static final Duration WATCHED = Duration.ofMinutes(2);
  private static final String HEAD =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml, "plugin:cloudify-proxy-plugin"]
      """;
  private static final String PRODUCER =
      """
      node_templates: {database: {type: cloudify.nodes.Root}}
      outputs: {port: {value: 5432}}
      """;
  private static final String CONSUMER =
      """
      inputs: {producer: {}}
      node_templates:
        proxy:
          type: cloudify.nodes.DeploymentProxy
          properties: {inherit_outputs: [port], timeout: 3600}
          interfaces:
            cloudify.interfaces.lifecycle:
              create: {inputs: {deployment_id: {get_input: producer}}}
      """;

  private ProxyBench() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 1 || Files.exists(Path.of(arguments[0]))) {
      System.err.println("usage: ProxyBench.java NEW_FOLDER");
      System.exit(2);
    }
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    Path data = folder.resolve("data").toAbsolutePath();
    try (Orrery orrery = Orrery.builder().storage(Storages.inFolder(data)).build()) {
      upload(orrery, folder, "producer", PRODUCER);
      upload(orrery, folder, "consumer", CONSUMER);
      long[] delays = new long[WARM_UP + RUNS];
      Arrays.setAll(delays, run -> delay(orrery, "db-" + run));
      long[] warm = Arrays.stream(delays).skip(WARM_UP).sorted().toArray();
      System.out.printf(
          "producer's end to proxy's start: median %d ms, slowest %d ms%n",
          warm[RUNS / 2], warm[RUNS - 1]);

      watch("no proxy waiting", data);
      for (int count = 0; count < WAITING; count++) {
        startWaiting(orrery, "waiter-" + count, "absent-" + count % 10);
      }
      watch(WAITING + " proxies waiting", data);
    }
  }

  private static void upload(Orrery orrery, Path folder, String id, String text)
      throws IOException {
    Path file = Files.writeString(folder.resolve(id + ".yaml"), HEAD + text);
    await(orrery.blueprints().upload(id, new Bundle(file, new TreeMap<>()), USER));
  }

  /** By the journal's times, so the producer's own commit counts. */
  private static long delay(Orrery orrery, String producer) {
    await(orrery.deployments().create("producer", DeploymentRequest.of(producer, USER)));
    String waiting = startWaiting(orrery, "web-of-" + producer, producer);
    String install =
        await(orrery.executions().start(ExecutionRequest.of(producer, "install", USER))).id();
    Instant ended = await(orrery.executions().drive(install)).endedAt().orElseThrow();
    await(orrery.executions().drive(waiting));
    List<Activity> all = new ArrayList<>();
    await(orrery.activities().readExecution(waiting, all::add));
    Activity start =
        all.stream()
            .filter(
                each -> each.operation().filter(it -> it.shortName().equals("start")).isPresent())
            .findFirst()
            .orElseThrow();
    return Duration.between(ended, start.time()).toMillis();
  }

  private static String startWaiting(Orrery orrery, String id, String producer) {
    Arguments inputs = Arguments.none().withText("producer", producer);
    await(
        orrery.deployments().create("consumer", DeploymentRequest.of(id, USER).withInputs(inputs)));
    CompletableFuture<Activity> waits = new CompletableFuture<>();
    Consumer<Activity> listener =
        each -> {
          if (each.type().equals("operation-awaiting")) {
            waits.complete(each);
          }
        };
    try (Activities.Watch unused = orrery.activities().watch(id, listener)) {
      String execution =
          await(orrery.executions().start(ExecutionRequest.of(id, "install", USER))).id();
      await(waits);
      return execution;
    }
  }

  private static void watch(String what, Path data) throws Exception {
    Thread.sleep(15_000); // The compiler and the idle deployments wind down.
    String url = "jdbc:h2:file:orrery:" + data.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute("SET QUERY_STATISTICS TRUE");
      Duration before = cpu();
      Thread.sleep(WATCHED.toMillis());
      double percent = 100.0 * cpu().minus(before).toMillis() / WATCHED.toMillis();
      ResultSet queries =
          sql.executeQuery(
              "SELECT SUM(EXECUTION_COUNT) FROM INFORMATION_SCHEMA.QUERY_STATISTICS WHERE SQL_STATEMENT NOT LIKE 'SET %'");
      queries.next();
      System.out.printf(
          "%s: %.2f%% of a core, %d queries in %d s, %d threads%n",
          what, percent, queries.getLong(1), WATCHED.toSeconds(), Thread.activeCount());
      sql.execute("SET QUERY_STATISTICS FALSE");
    }
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
