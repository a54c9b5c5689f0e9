import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Arguments;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.storage.History;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;

/**
 * Fills a store with copies of one installed deployment, has the lists made from its journal, and
 * times their pages. See docs/internals/performance.md.
 */
public final class ListBench {
  private static final String ORIGINAL = "d-original";
  private static final int EVENTS_PER_INSTANCE = 13;
  private static final int COPIES_PER_COMMIT = 20;
  private static final int RUNS = 21;

  /** Holds the admin's password. A second run on the folder only times the pages. */
  private static final String FILLED = "filled";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins: {idle: {executor: central_deployment_agent, install: false}}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces: &idle
            cloudify.interfaces.lifecycle: {create: idle.run, configure: idle.run, start: idle.run}
        web: {type: cloudify.nodes.Root, interfaces: *idle, instances: {deploy: %d}}
      """;
  private static final List<String> LISTS =
      List.of(
          "deployments",
          "deployments?_sort=-created_at&_include=id,blueprint_id,deployment_status",
          "executions?_sort=-created_at",
          "executions?status=terminated",
          "executions?deployment_id=d-7",
          "nodes",
          "node-instances",
          "node-instances?_sort=node_id",
          "node-instances?deployment_id=d-7",
          "events",
          "events?_sort=-@timestamp",
          "events?deployment_id=d-7&_sort=@timestamp",
          "labels/deployments",
          "events?event_type=workflow_succeeded",
          "events?level=error",
          // No index answers this.
          "deployments?_search=d-77");

  private final Instant began = Instant.now();
  private final Path folder;
  private final Optional<String> postgres;
  private String password = "";

  private ListBench(Path folder, Optional<String> postgres) {
    this.folder = folder;
    this.postgres = postgres;
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length < 3 || arguments.length > 4) {
      System.err.println("usage: ListBench.java FOLDER DEPLOYMENTS EVENTS [JDBC_URL]");
      System.exit(2);
    }
    ListBench bench =
        new ListBench(
            Files.createDirectories(Path.of(arguments[0]).toAbsolutePath()),
            Arrays.stream(arguments).skip(3).findFirst());
    if (!Files.exists(bench.folder.resolve(FILLED))) {
      bench.fill(Integer.parseInt(arguments[1]), Long.parseLong(arguments[2]));
    }
    bench.serve();
  }

  private void fill(int deployments, long events) throws IOException, SQLException {
    copy(deployments - 1, install(events / deployments));
    long start = System.nanoTime();
    try (Orrery orrery = open()) {
      await(orrery.lists().rebuild());
      System.out.printf("lists made in %.1f s%n", (System.nanoTime() - start) / 1e9);
    }
    if (postgres.isPresent()) {
      try (Connection database = DriverManager.getConnection(postgres.get());
          Statement sql = database.createStatement()) {
        // As autovacuum would, within a minute or so.
        sql.execute("VACUUM ANALYZE");
      }
    }
    Files.writeString(folder.resolve(FILLED), UUID.randomUUID().toString());
  }

  private static final class Idle implements Plugin {
    @Override
    public String name() {
      return "idle";
    }

    @Override
    public Outcome run(Invocation invocation) {
      return Outcome.done();
    }
  }

  private Orrery open() {
    return Orrery.builder()
        .autonomous(false)
        .plugin(new Idle())
        .keyFile(folder.resolve("key"))
        .storage(
            postgres
                .map(url -> Storages.inPostgres(url, Optional.empty(), Optional.empty()))
                .orElseGet(() -> Storages.inFolder(folder.resolve("data"))))
        .build();
  }

  /** Installs a deployment that journals about so many events, and gives its execution's id. */
  private String install(long events) throws IOException {
    long instances = Math.max(1, events / EVENTS_PER_INSTANCE - 1);
    Path file =
        Files.writeString(
            Files.createDirectory(folder.resolve("blueprint")).resolve("blueprint.yaml"),
            BLUEPRINT.formatted(instances));
    try (Orrery orrery = open()) {
      await(
          orrery
              .deployments()
              .apply(ORIGINAL, new Bundle(file, new TreeMap<>()), Arguments.none(), "bench"));
      await(orrery.deployments().addLabels(ORIGINAL, List.of(new Label("team", "blue")), "bench"));
      String id =
          await(orrery.executions().start(ExecutionRequest.of(ORIGINAL, "install", "bench"))).id();
      await(orrery.executions().drive(id));
      return id;
    }
  }

  /** The copies have no checksums, and their seals do not verify. */
  private void copy(int copies, String execution) throws SQLException {
    long start = System.nanoTime();
    String url =
        postgres.orElse(
            "jdbc:h2:file:" + folder.resolve("data/journal") + ";DATABASE_TO_UPPER=FALSE");
    try (Connection database = DriverManager.getConnection(url)) {
      database.setAutoCommit(false);
      List<Copier> tables =
          List.of(
              Copier.of(
                  database,
                  "event_journal",
                  "deployment_key = '" + keyOf(ORIGINAL) + "' ORDER BY ordering",
                  "deployment_key, persistence_id, sequence_number, writer, write_timestamp, adapter_manifest, event_ser_id, event_ser_manifest, event_payload, ends_write"),
              Copier.of(
                  database,
                  "deployments",
                  "TRUE",
                  "id, blueprint_id, display_name, labels, state, created_by, created_at, updated_at, topology_digest, latest_status"),
              Copier.of(
                  database,
                  "executions",
                  "TRUE",
                  "id, deployment_id, blueprint_id, workflow_id, parameters, status, has_ended, failures, created_by, created_at, started_at, ended_at"));
      String originalKey = keyOf(ORIGINAL);
      String hour = hourOf(began);
      for (int number = 1; number <= copies; number++) {
        String id = "d-" + number;
        String key = keyOf(id);
        String own = UUID.randomUUID().toString();
        String later = hourOf(began.plus(Duration.ofHours(number)));
        for (Copier table : tables) {
          table.add(
              text ->
                  text.replace(ORIGINAL, id)
                      .replace(originalKey, key)
                      .replace(execution, own)
                      .replace(hour, later));
        }
        if (number % COPIES_PER_COMMIT == 0 || number == copies) {
          for (Copier table : tables) {
            table.insert().executeBatch();
          }
          database.commit();
        }
      }
      System.out.printf(
          "%d deployments and %d events stored in %.1f s%n",
          copies + 1,
          (copies + 1L) * tables.get(0).rows().size(),
          (System.nanoTime() - start) / 1e9);
    }
  }

  private record Copier(List<List<Object>> rows, PreparedStatement insert) {
    static Copier of(Connection database, String table, String where, String columns)
        throws SQLException {
      int width = columns.split(",", -1).length;
      List<List<Object>> rows = new ArrayList<>();
      try (Statement sql = database.createStatement();
          ResultSet found =
              sql.executeQuery("SELECT %s FROM %s WHERE %s".formatted(columns, table, where))) {
        while (found.next()) {
          List<Object> cells = new ArrayList<>();
          for (int column = 1; column <= width; column++) {
            cells.add(found.getObject(column));
          }
          rows.add(cells);
        }
      }
      String marks = String.join(", ", Collections.nCopies(width, "?"));
      return new Copier(
          rows,
          database.prepareStatement(
              "INSERT INTO %s (%s) VALUES (%s)".formatted(table, columns, marks)));
    }

    void add(UnaryOperator<String> renamed) throws SQLException {
      for (List<Object> row : rows) {
        int column = 0;
        for (Object cell : row) {
          insert.setObject(
              ++column,
              cell instanceof byte[] bytes
                  ? renamed.apply(new String(bytes, UTF_8)).getBytes(UTF_8)
                  : cell instanceof String text ? renamed.apply(text) : cell);
        }
        insert.addBatch();
      }
    }
  }

  /** Each copy is an hour later than the one before. */
  private static String hourOf(Instant time) {
    return time.toString().substring(0, "2030-01-02T03".length());
  }

  private static String keyOf(String id) {
    return Digest.of(id.getBytes(UTF_8)).hex().substring(0, History.KEY_LENGTH);
  }

  private void serve() throws IOException, InterruptedException {
    password = Files.readString(folder.resolve(FILLED));
    ProcessBuilder builder =
        new ProcessBuilder(System.getProperty("launcher", "bin/orrery"), "serve", "--port", "0")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> environment = builder.environment();
    environment.putAll(
        Map.of(
            "JAVA_OPTS",
            "-Xmx256m",
            "ORRERY_ADMIN_PASSWORD",
            password,
            "ORRERY_KEY_FILE",
            folder.resolve("key").toString()));
    environment.put(
        postgres.isPresent() ? "ORRERY_JDBC_URL" : "ORRERY_DATA",
        postgres.orElse(folder.resolve("data").toString()));
    Process server = builder.start();
    try {
      String api = server.inputReader().readLine().replaceFirst(".* ", "") + "/api/v3.1/";
      time(api + "status"); // It pays for the password's hash.
      System.out.printf(
          "the first list after the start: %.0f ms%n", time(api + "deployments?_size=100"));
      System.out.println("ms for 100  ms for 1000  list");
      for (String list : LISTS) {
        String url = api + list + (list.contains("?") ? "&" : "?") + "_size=";
        double large = median(url + 1000);
        System.out.printf("%10.1f  %11.1f  %s%n", median(url + 100), large, list);
      }
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  /** Of the second half of the runs. A list that takes seconds gets only one. */
  private double median(String url) {
    double[] millis = new double[2 * RUNS];
    for (int run = 0; run < millis.length; run++) {
      millis[run] = time(url);
      if (run > 0 && millis[run] > 3000) {
        return millis[run];
      }
    }
    return Arrays.stream(millis).skip(RUNS).sorted().toArray()[RUNS / 2];
  }

  private double time(String url) {
    String login = Base64.getEncoder().encodeToString(("admin:" + password).getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Basic " + login).build();
    long start = System.nanoTime();
    HttpResponse<byte[]> response =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    if (response.statusCode() != 200) {
      throw new IllegalStateException(url + ": " + new String(response.body(), UTF_8));
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
