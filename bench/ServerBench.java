import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Times lists over 10,000 deployments, and 50 installs at once. See docs/internals/performance.md.
 */
public final class ServerBench {
  private static final int DEPLOYMENTS = 10_000;
  private static final int CLIENTS = 50;
  private static final int RUNS = 21;
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      inputs: {name: {}}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces: &scripted {cloudify.interfaces.lifecycle: {create: step.sh, start: step.sh}}
        web:
          type: cloudify.nodes.Root
          interfaces: *scripted
          relationships: [{type: cloudify.relationships.connected_to, target: db}]
      outputs: {name: {value: {get_input: name}}}
      """;
  private static final List<String> LISTS =
      List.of(
          "deployments?_sort=created_at&_size=100&_offset=5000",
          "deployments?_sort=created_at&_offset=9000",
          "deployments?_sort=-id&_include=id,blueprint_id,deployment_status",
          "deployments?_search=d-77",
          "executions?_sort=-created_at",
          "executions?deployment_id=d-7",
          "node-instances?deployment_id=d-7",
          "node-instances?_sort=node_id&_size=100",
          "node-instances?_sort=node_id",
          "nodes?_sort=deployment_id&_size=100",
          "nodes?_sort=deployment_id",
          "events?deployment_id=d-7",
          "blueprints");

  private final String api;

  private ServerBench(String api) {
    this.api = api;
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 1 || Files.exists(Path.of(arguments[0]))) {
      System.err.println("usage: ServerBench.java NEW_FOLDER");
      System.exit(2);
    }
    serve(arguments[0], ServerBench::fill);
    serve(
        arguments[0],
        bench -> {
          bench.timeLists();
          bench.installAtOnce();
        });
  }

  private static void serve(String data, Consumer<ServerBench> work) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("bin/orrery", "serve", "--data", data, "--port", "0")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder
        .environment()
        .putAll(Map.of("JAVA_OPTS", "-Xmx256m", "ORRERY_ADMIN_PASSWORD", PASSWORD));
    Process server = builder.start();
    try {
      work.accept(
          new ServerBench(server.inputReader().readLine().replaceFirst(".* ", "") + "/api/v3.1/"));
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private void fill() {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      zip.putNextEntry(new ZipEntry("b/blueprint.yaml"));
      zip.write(BLUEPRINT.getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("b/step.sh"));
      zip.write("#!/bin/sh\nctx instance runtime-properties ran yes\n".getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    send("PUT", "blueprints/b", archive.toByteArray());
    together(DEPLOYMENTS, "deployments made", number -> create("d-" + number));
    together(CLIENTS, "installs", number -> install("d-" + number));
  }

  private void timeLists() {
    System.out.println("first ms  median ms  slowest ms  list");
    // The first also pays for the password's hash, and waits for all that a new server reads ahead.
    long start = System.nanoTime();
    send("GET", "nodes?_size=0", new byte[0]);
    System.out.printf(
        "%8d  %21s  (after the start)%n", (System.nanoTime() - start) / 1_000_000, "");
    for (String list : LISTS) {
      long[] millis = new long[2 * RUNS];
      for (int run = 0; run < millis.length; run++) {
        long began = System.nanoTime();
        send("GET", list, new byte[0]);
        millis[run] = (System.nanoTime() - began) / 1_000_000;
      }
      long[] warm = Arrays.stream(millis).skip(RUNS).sorted().toArray();
      System.out.printf("%8d  %9d  %10d  %s%n", millis[0], warm[RUNS / 2], warm[RUNS - 1], list);
    }
  }

  private void installAtOnce() {
    together(
        CLIENTS,
        "clients each made and installed a deployment",
        number -> {
          create("new-" + number);
          install("new-" + number);
        });
  }

  private void create(String id) {
    send(
        "PUT",
        "deployments/" + id,
        "{\"blueprint_id\": \"b\", \"inputs\": {\"name\": \"%s\"}}".formatted(id).getBytes(UTF_8));
  }

  /** It asks for the status and the events as {@code cfy} does, but five times as often. */
  private void install(String id) {
    String started =
        new String(
            send(
                "POST",
                "executions",
                "{\"deployment_id\": \"%s\", \"workflow_id\": \"install\"}"
                    .formatted(id)
                    .getBytes(UTF_8)),
            UTF_8);
    String execution = started.replaceFirst("^\\{\"id\":\"([^\"]+).*", "$1");
    String now = started;
    while (now.contains("\"status\":\"started\"")) {
      LockSupport.parkNanos(200_000_000);
      send(
          "GET",
          "events?_sort=reported_timestamp&_size=100&execution_id=" + execution,
          new byte[0]);
      now = new String(send("GET", "executions/" + execution, new byte[0]), UTF_8);
    }
    if (!now.contains("\"status\":\"terminated\"")) {
      throw new IllegalStateException(now);
    }
  }

  /** Any error ends the benchmark. */
  private static void together(int count, String what, IntConsumer work) {
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    long start = System.nanoTime();
    try {
      IntStream.range(0, count)
          .mapToObj(number -> CompletableFuture.runAsync(() -> work.accept(number), clients))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      clients.shutdownNow();
    }
    System.out.printf("%d %s in %.1f s%n", count, what, (System.nanoTime() - start) / 1e9);
  }

  private byte[] send(String method, String path, byte[] body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(api + path))
            .header(
                "Authorization",
                "Basic "
                    + Base64.getEncoder().encodeToString(("admin:" + PASSWORD).getBytes(UTF_8)))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    HttpResponse<byte[]> response =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    if (response.statusCode() >= 300) {
      throw new IllegalStateException(path + ": " + new String(response.body(), UTF_8));
    }
    return response.body();
  }
}
