import com.typesafe.config.ConfigFactory;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;

/**
 * Times installs on a cluster of one node, beside plain inserts of their rows. See
 * docs/internals/performance.md.
 */
public final class PostgresBench {
  private static final String USER = "bench";
  private static final int ROUNDS = 8;
  private static final int INSTALLS = 1000;
  private static final int AT_ONCE = 100;
  private static final int ROWS_PER_COMMIT = 500;
  private static final String SETTINGS =
      "orrery.cluster { enabled = true, address = \"127.0.0.1:7358\", join = [\"127.0.0.1:7358\"] }";
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins: {idle: {executor: central_deployment_agent, install: false}}
      node_templates:
        part:
          type: cloudify.nodes.Root
          instances: {deploy: 5}
          interfaces: {cloudify.interfaces.lifecycle: {create: idle.nothing}}
      """;

  private record Idle(String name) implements Plugin {
    @Override
    public Outcome run(Invocation invocation) {
      return Outcome.done();
    }
  }

  private PostgresBench() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 2) {
      System.err.println("usage: PostgresBench.java FOLDER JDBC_URL_OF_AN_EMPTY_DATABASE");
      System.exit(2);
    }
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    Properties batching = new Properties();
    batching.setProperty("reWriteBatchedInserts", "true");
    try (Orrery orrery =
            Orrery.builder()
                .storage(Storages.inPostgres(arguments[1], Optional.empty(), Optional.empty()))
                .keyFile(folder.resolve("orrery.key"))
                .config(ConfigFactory.parseString(SETTINGS))
                .plugin(new Idle("idle"))
                .build();
        Connection database = DriverManager.getConnection(arguments[1], batching);
        Statement sql = database.createStatement()) {
      Path file = Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT);
      orrery
          .blueprints()
          .upload("five", new Bundle(file, new TreeMap<>()), USER)
          .toCompletableFuture()
          .join();
      sql.execute("CREATE TABLE plain (LIKE event_journal INCLUDING ALL)");
      for (int round = 0; round < ROUNDS; round++) {
        measure(orrery, sql, "round" + round + "-");
      }
      System.out.printf(
          "%d bytes of table and indexes per event%n",
          number(
              sql, "SELECT pg_total_relation_size('event_journal') / count(*) FROM event_journal"));
    }
  }

  private static void measure(Orrery orrery, Statement sql, String prefix) throws Exception {
    all(n -> orrery.deployments().create("five", DeploymentRequest.of(prefix + n, USER)));
    long before = number(sql, "SELECT max(ordering) FROM event_journal");
    Duration cpuBefore = cpu();
    double seconds = all(n -> install(orrery, prefix + n));
    Duration cpu = cpu().minus(cpuBefore);
    List<Object[]> rows = rowsAfter(before, sql);
    System.out.printf(
        "%4.0f installs/s, %5.0f events/s, %3d us of the node's CPU per event; plain JDBC: %6.0f rows/s%n",
        INSTALLS / seconds,
        rows.size() / seconds,
        cpu.toNanos() / 1000 / rows.size(),
        rows.size() / insertPlainly(rows, sql.getConnection()));
  }

  private static CompletionStage<?> install(Orrery orrery, String id) {
    return orrery
        .executions()
        .start(ExecutionRequest.of(id, "install", USER))
        .thenCompose(started -> orrery.executions().drive(started.id()))
        .thenAccept(
            ended -> {
              if (ended.status() != ExecutionStatus.TERMINATED) {
                throw new IllegalStateException(ended.toString());
              }
            });
  }

  /** Gives the seconds that it took. */
  private static double all(IntFunction<CompletionStage<?>> work) throws InterruptedException {
    Semaphore room = new Semaphore(AT_ONCE);
    List<CompletableFuture<?>> begun = new ArrayList<>();
    long start = System.nanoTime();
    for (int n = 0; n < INSTALLS; n++) {
      room.acquire();
      begun.add(
          work.apply(n).whenComplete((done, failure) -> room.release()).toCompletableFuture());
    }
    begun.forEach(CompletableFuture::join);
    return (System.nanoTime() - start) / 1e9;
  }

  private static List<Object[]> rowsAfter(long position, Statement sql) throws SQLException {
    List<Object[]> rows = new ArrayList<>();
    try (ResultSet found =
        sql.executeQuery(
            "SELECT * FROM event_journal WHERE ordering > " + position + " ORDER BY ordering")) {
      while (found.next()) {
        Object[] row = new Object[found.getMetaData().getColumnCount()];
        for (int i = 0; i < row.length; i++) {
          row[i] = found.getObject(i + 1);
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static double insertPlainly(List<Object[]> rows, Connection database)
      throws SQLException {
    String places = String.join(", ", Collections.nCopies(rows.get(0).length, "?"));
    database.setAutoCommit(false);
    long start = System.nanoTime();
    try (PreparedStatement insert =
        database.prepareStatement("INSERT INTO plain VALUES (" + places + ")")) {
      for (int from = 0; from < rows.size(); from += ROWS_PER_COMMIT) {
        for (Object[] row : rows.subList(from, Math.min(rows.size(), from + ROWS_PER_COMMIT))) {
          for (int i = 0; i < row.length; i++) {
            insert.setObject(i + 1, row[i]);
          }
          insert.addBatch();
        }
        insert.executeBatch();
        database.commit();
      }
    }
    database.setAutoCommit(true);
    return (System.nanoTime() - start) / 1e9;
  }

  private static long number(Statement sql, String query) throws SQLException {
    try (ResultSet found = sql.executeQuery(query)) {
      found.next();
      return found.getLong(1);
    }
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
