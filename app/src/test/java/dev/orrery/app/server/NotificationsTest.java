package dev.orrery.app.server;

import static dev.orrery.app.fixture.OrreryProcess.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.app.fixture.WebServer;
import dev.orrery.rest.access.Role;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Webhooks, hooks, traces and the metrics of executions, with a real receiver on loopback. */
class NotificationsTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      node_templates:
        a:
          type: cloudify.nodes.Root
          interfaces:
            ops: {fail: {implementation: fail.sh, max_retries: 1, retry_interval: 0}}
            cloudify.interfaces.lifecycle: {check_drift: drift.sh}
            cloudify.interfaces.validation: {check_status: {implementation: fail.sh, max_retries: 0}}
      """;

  private record Post(String path, Headers headers, ByteBuffer body) {
    String text() {
      return UTF_8.decode(body.duplicate()).toString();
    }

    JsonNode json() {
      return Uncheck.get(() -> new ObjectMapper().readTree(text()));
    }

    String summary() {
      return json().get("type").asText().replace("dev.orrery.", "")
          + " "
          + json().get("subject").asText()
          + " "
          + json().at("/data/workflow_id").asText();
    }
  }

  @TempDir Path folder;
  private final List<Post> posts = new CopyOnWriteArrayList<>();
  private volatile int status = 204;
  private WebServer receiver;
  private CliFixture cli;
  private Path blueprint;
  private String settings;
  private List<Object> place;

  @BeforeEach
  void listen() throws IOException {
    receiver = new WebServer();
    for (String path : List.of("/in/all", "/in/some", "/elsewhere", "/v1/traces")) {
      receiver.handle(
          path,
          exchange -> {
            int answer = status;
            Post post =
                new Post(
                    path,
                    exchange.getRequestHeaders(),
                    ByteBuffer.wrap(exchange.getRequestBody().readAllBytes()));
            if (answer == 204) {
              posts.add(post);
            }
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
          });
    }
    cli = new CliFixture(folder);
    place = List.of("--data", cli.data);
    cli.write("shop/drift.sh", "#!/bin/sh\nctx returns moved\n");
    blueprint = cli.write("shop/blueprint.yaml", BLUEPRINT);
    cli.write("shop/fail.sh", "#!/bin/sh\necho \"no luck with $password\" >&2\nexit 1\n");
    settings =
        "orrery.webhooks { allowed-urls = [\"%s\"], retry-interval = 10ms }\n"
            .formatted(receiver.url("/in/"));
    cli.configure(settings);
  }

  @AfterEach
  void stop() {
    receiver.close();
  }

  @Test
  void eachWebhookGetsWhatItAskedForSignedAndInOrder() throws Exception {
    try (ServerFixture server = serve("")) {
      String secret =
          query(
                  "webhooks",
                  "create",
                  "all",
                  receiver.url("/in/all?key=hush").replace("://", "://ann:hush@"))
              .get("secret")
              .asText();
      run(
              "webhooks",
              "create",
              "some",
              receiver.url("/in/some"),
              "-t",
              "execution-failed,health-changed,drift-changed",
              "-l",
              "env:prod")
          .succeeded();
      run("webhooks", "create", "moved", receiver.redirect("/in/moved", "/elsewhere")).succeeded();
      run("install", blueprint).succeeded();
      run("deployments", "labels", "add", "env:prod", "shop").succeeded();
      fail();
      await(
          () ->
              at("/in/all").size() == 4
                  && at("/in/some").size() == 1
                  && webhook("moved").get("failures").asInt() > 1);

      assertThat(at("/in/all"))
          .map(Post::summary)
          .containsExactly(
              "execution-started shop install",
              "execution-succeeded shop install",
              "execution-started shop execute_operation",
              "execution-failed shop execute_operation");
      assertThat(at("/in/some"))
          .map(Post::summary)
          .containsExactly("execution-failed shop execute_operation");
      for (Post post : at("/in/all")) {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(
            new SecretKeySpec(
                Base64.getDecoder().decode(secret.substring("whsec_".length())), "HmacSHA256"));
        String signed =
            String.join(
                ".",
                post.json().get("id").asText(),
                post.headers().getFirst("webhook-timestamp"),
                post.text());
        assertThat(post.headers().getFirst("webhook-signature"))
            .isEqualTo(
                "v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8))));
        assertThat(post.headers().getFirst("Authorization")).isEqualTo("Basic YW5uOmh1c2g=");
        assertThat(post.text()).doesNotContain("hush");
      }
      assertThat(at("/elsewhere")).isEmpty();
      assertThat(webhook("moved").get("pending").asInt()).isEqualTo(4);
      assertThat(webhook("moved").get("last_error").asText()).contains("302");
      assertThat(query("webhooks", "list") + " " + server.storage.documents().list("webhook"))
          .doesNotContain("hush", secret);
      assertThat(server.as(Role.VIEWER).send("GET /metrics").text())
          .contains(
              "orrery_executions_ended_total{status=\"failed\",workflow=\"execute_operation\"} 1.0",
              "orrery_executions_ended_total{status=\"terminated\",workflow=\"install\"} 1.0",
              "orrery_operation_retries_total 1.0",
              "orrery_execution_queue_wait_seconds_count 2");

      run("executions", "start", "check_status", "-d", "shop");
      run("executions", "start", "check_drift", "-d", "shop");
      await(() -> at("/in/some").stream().anyMatch(post -> post.summary().startsWith("drift")));
      assertThat(at("/in/some"))
          .filteredOn(post -> post.summary().contains("-changed"))
          .allMatch(
              post ->
                  post.json().at("/data/after").asInt() == 1
                      && post.json().at("/data/instances/0").asText().startsWith("a_"))
          .map(Post::summary)
          .containsExactly("health-changed shop check_status", "drift-changed shop check_drift");
    }
  }

  @Test
  void aReceiverThatIsDownAcrossAKillAPurgeAndAnArchiveMissesNothing() throws Exception {
    status = 503;
    run("webhooks", "create", "all", receiver.url("/in/all")).succeeded();
    run("install", blueprint).succeeded();
    try (OrreryProcess killed = cli.start("serve", "--port", 0)) {
      killed.runUntil(
          () -> killed.out().contains("listens") && killed.err().contains("status 503"));
      run("install", blueprint, "-d", "gone").succeeded();
      killed.runUntil(
          () -> killed.err().matches("(?s).*install of gone \\(execution .*\\) succeeded after.*"));
    }
    run("deployments", "delete", "gone", "--force").succeeded();
    run("deployments", "purge", "gone").succeeded();
    run("uninstall", "shop").succeeded();
    run("audit", "archive", "shop", folder.resolve("old.jsonl"), "--keep-days", 0).succeeded();
    run("executions", "start", "install", "-d", "shop").succeeded();
    assertThat(webhook("all").get("pending").asInt()).isEqualTo(8);

    status = 204;
    try (ServerFixture server = serve("")) {
      await(() -> webhook("all").get("pending").asInt() == 0);
      assertThat(posts)
          .map(Post::summary)
          .containsExactly(
              "execution-started shop install", "execution-succeeded shop install",
              "execution-started gone install", "execution-succeeded gone install",
              "execution-started shop uninstall", "execution-succeeded shop uninstall",
              "execution-started shop install", "execution-succeeded shop install");
      assertThat(webhook("all").get("last_error").isNull()).isTrue();
      run("webhooks", "delete", "all").succeeded();
      assertThat(server.storage.documents().list("held-notifications")).isEmpty();
    }
  }

  @Test
  void anAnswerThatBreaksAfterItsGoodStatusIsADelivery() throws Exception {
    receiver.handle(
        "/in/cut",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write(1);
          exchange.getResponseBody().flush();
          exchange.close();
        });
    run("webhooks", "create", "cut", receiver.url("/in/cut")).succeeded();
    run("install", blueprint).succeeded();
    run("webhooks", "create", "late", receiver.url("/in/all")).succeeded();
    run("uninstall", "shop").succeeded();
    assertThat(query("webhooks", "list").findValuesAsText("pending")).containsExactly("4", "2");

    try (ServerFixture server = serve("")) {
      await(() -> webhook("cut").get("pending").asInt() == 0);
    }
  }

  @Test
  void onlyAllowedUrlsAreTakenAndSentTo() throws Exception {
    for (String path : List.of("/elsewhere", "/in/../elsewhere", "/in/%2e%2e/elsewhere")) {
      assertThat(run("webhooks", "create", "w", receiver.url(path)).exited(1).err())
          .contains("orrery.webhooks.allowed-urls");
    }
    assertThat(
            run("webhooks", "create", "w", receiver.url("/in/all"), "-t", "ended").exited(1).err())
        .contains("execution-failed");
    assertThat(
            run("webhooks", "create", "w", receiver.url("/in/all"), "--secret-file", blueprint)
                .exited(1)
                .err())
        .contains("whsec_");
    run("webhooks", "create", "w", receiver.url("/in/all")).succeeded();
    settings = "";
    try (ServerFixture server = serve("")) {
      run("install", blueprint).succeeded();
      await(() -> webhook("w").get("last_error").asText().contains("allowed-urls"));
      server
          .as(Role.ADMIN)
          .send("PUT /orrery/v1/webhooks/v", "{'url': '%s'}".formatted(receiver.url("/in/all")))
          .is(400);
    }
    assertThat(receiver.requests).isEmpty();
  }

  @Test
  void aTraceHasASpanForTheExecutionAndForEachAttempt() throws Exception {
    try (ServerFixture server =
        serve(
            "orrery.traces { url = \"%s\", headers = [\"X-Team: blue\"] }"
                .formatted(receiver.url("/v1/traces")))) {
      run("install", blueprint).succeeded();
      fail();
      await(() -> spans().size() == 4);
    }
    List<Span> spans = spans();
    assertThat(spans)
        .map(Span::getName)
        .containsExactly("install", "ops.fail", "ops.fail", "execute_operation");
    assertThat(spans).map(Span::getSpanId).doesNotHaveDuplicates();
    Span execution = spans.get(3);
    for (Span attempt : spans.subList(1, 3)) {
      assertThat(attempt.getTraceId())
          .isEqualTo(execution.getTraceId())
          .isNotEqualTo(spans.get(0).getTraceId());
      assertThat(attempt.getParentSpanId()).isEqualTo(execution.getSpanId());
      assertThat(attempt.getStartTimeUnixNano())
          .isBetween(execution.getStartTimeUnixNano(), attempt.getEndTimeUnixNano());
      assertThat(attempt.getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
    }
    assertThat(posts)
        .allMatch(
            post ->
                post.headers().getFirst("X-Team").equals("blue") && !post.text().contains("hush"));
  }

  @Test
  void theFirstHookOfAnEventIsCalledOnce() throws Exception {
    RequiredTools.assumeSucceeds("python3 -c 'import venv'", "Python is not installed");
    Path calls = Files.createFile(folder.resolve("calls"));
    cli.write(
        "plugin/plugin.yaml",
        "plugins: {p: {executor: central_deployment_agent, package_name: my-hooks, package_version: '1'}}");
    cli.write(
        "plugin/setup.py",
        "from setuptools import setup\nsetup(name='my-hooks', version='1', py_modules=['told'])\n");
    cli.write(
        "plugin/told.py",
        """
        from cloudify import ctx
        from cloudify.manager import get_rest_client

        def note(context, file):
            ctx.logger.info('noting')
            client = get_rest_client()
            status = client.executions.get(context['execution_id']).status
            with open(file, 'a') as out:
                print(context['event_type'], context['workflow_id'], status, context['rest_token'][:4],
                      context['execution_parameters'].get('operation_kwargs'), file=out)
            if status == 'failed':
                client.executions.start(context['deployment_id'], 'uninstall')
            raise ValueError('a failure is not retried')
        """);
    String hook =
        "- {event_type: %s, implementation: my-hooks.told.note, inputs: {file: '" + calls + "'}}\n";
    Path file =
        cli.write(
            "hooks.conf",
            "hooks:\n"
                + hook.formatted("workflow_failed").repeat(2)
                + hook.formatted("workflow_succeeded"));
    run("plugins", "install", folder.resolve("plugin")).succeeded();
    try (ServerFixture server =
        serve(
            "orrery { hooks.file = \"%s\", python.environments = \"%s\" }"
                .formatted(file, folder.resolve("environments")))) {
      run("install", blueprint).succeeded();
      fail();
      await(() -> Uncheck.apply(Files::readAllLines, calls).size() >= 3);
      assertThat(Files.readAllLines(calls))
          .containsExactly(
              "workflow_succeeded install terminated ctok None",
              "workflow_failed execute_operation failed ctok {'password': '********'}",
              "workflow_succeeded uninstall terminated ctok None");
      await(() -> server.storage.documents().list("token").size() == 1);
    }
  }

  /** Commands then go through the server. */
  private ServerFixture serve(String more) {
    ServerFixture server = new ServerFixture(cli.data, settings + more);
    place = List.of("--server", server.address());
    cli.environment.put("ORRERY_TOKEN", server.tokenOf("ada", Role.ADMIN));
    return server;
  }

  private CommandResult run(Object... words) {
    return cli.runExactly(
        Stream.concat(place.stream(), Stream.of(words)).map(String::valueOf).toList());
  }

  private JsonNode query(Object... words) {
    return run(ArrayUtils.add(words, "--json")).succeeded().json();
  }

  private void fail() {
    run(
            "executions",
            "start",
            "execute_operation",
            "-d",
            "shop",
            "-p",
            "operation=ops.fail",
            "-p",
            "operation_kwargs={password: hush-hush}")
        .exited(1);
  }

  private JsonNode webhook(String id) {
    return query("webhooks", "get", id);
  }

  private List<Post> at(String path) {
    return posts.stream().filter(post -> post.path().equals(path)).toList();
  }

  private List<Span> spans() {
    return posts.stream()
        .map(
            post -> Uncheck.get(() -> ExportTraceServiceRequest.parseFrom(post.body().duplicate())))
        .flatMap(request -> request.getResourceSpans(0).getScopeSpans(0).getSpansList().stream())
        .toList();
  }
}
