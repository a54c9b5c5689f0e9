package dev.orrery.app.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.persistence.api.Storages;
import dev.orrery.plugins.ctx.CtxObject;
import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.ctx.MachineFolders;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.process.EncodedReply;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.regex.Pattern;

/** One attempt's calls to a real engine: one on each line, with tabs between its words. */
final class CtxTarget implements FuzzTarget {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins: {calls: {executor: central_deployment_agent, install: false}}
      node_templates:
        vm: {type: cloudify.nodes.Compute, properties: {agent_config: {install_method: none}}}
        app:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: calls.make}}
          relationships: [{type: cloudify.relationships.contained_in, target: vm}]
      """;

  /** A call fails with any exception's message, so an unclear refusal shows only in its words. */
  private static final Pattern JAVAS_WORDS =
      Pattern.compile(
          "(class \\S+ cannot be cast|Index \\S+ out of bounds|fromIndex|Cannot invoke|No value present|java\\.\\w+\\.|For input string)");

  private static final int INPUTS_IN_AN_ATTEMPT = 100;

  private final SynchronousQueue<PendingInput> inputs = new SynchronousQueue<>();
  private final Orrery orrery;

  private record PendingInput(String input, CompletableFuture<List<String>> failures) {}

  CtxTarget(Path folder) throws IOException {
    orrery =
        Orrery.builder()
            .storage(Storages.inFolder(folder.resolve("data")))
            .config(ConfigFactory.parseString("orrery.imports.allowed-urls = []"))
            .plugin(new Caller(inputs))
            .build();
    Path main = Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT);
    Path template = Files.writeString(folder.resolve("page"), "{{ ctx.node.id }} {{ a }}");
    Bundle bundle = new Bundle(main, new TreeMap<>(Map.of("page", template)));
    orrery
        .deployments()
        .apply("demo", bundle, Arguments.none(), "fuzzer")
        .thenCompose(
            any ->
                orrery
                    .executions()
                    .start(ExecutionRequest.of("demo", "install", "fuzzer").withTaskRetries(-1)))
        .toCompletableFuture()
        .join();
  }

  @Override
  public void read(String input) throws InterruptedException {
    PendingInput calls = new PendingInput(input, new CompletableFuture<>());
    inputs.put(calls);
    assertThat(calls.failures().join())
        .filteredOn(each -> !input.contains(each))
        .noneMatch(each -> JAVAS_WORDS.matcher(each).lookingAt());
  }

  @Override
  public void close() {
    orrery.close();
  }

  private record Caller(SynchronousQueue<PendingInput> inputs) implements Plugin {
    @Override
    public String name() {
      return "calls";
    }

    @Override
    public Outcome run(Invocation invocation) throws InterruptedException {
      for (int i = 0; i < INPUTS_IN_AN_ATTEMPT; i++) {
        PendingInput calls = inputs.take();
        try {
          invocation.subject().runner().runtimeProperties().set(ValuePath.WHOLE, Value.Dict.EMPTY);
          Client client = new Client(invocation);
          for (String call : calls.input().lines().limit(10).toList()) {
            EncodedReply.to((call.replace('\t', '\0') + '\0').getBytes(UTF_8), client).close();
          }
          calls.failures().complete(client.failures);
        } catch (RuntimeException | Error e) {
          calls.failures().completeExceptionally(e);
        }
      }
      return new Outcome.Retry("there are more inputs", Optional.of(Duration.ZERO));
    }
  }

  private static final class Client implements JobListener, MachineFolders {
    private final List<String> failures = new ArrayList<>();
    private final CtxObject ctx;

    Client(Invocation invocation) {
      ctx = new CtxObject(invocation, new ResourceReader(), this, Map.of());
    }

    @Override
    public CtxReply call(List<String> request) throws InterruptedException {
      CtxReply reply = ctx.answer(request);
      if (reply instanceof CtxReply.Fail fail) {
        failures.add(fail.message());
      }
      return reply;
    }

    @Override
    public void stdout(String line) {}

    @Override
    public void stderr(String line) {}

    @Override
    public String forDownload() {
      return "downloads";
    }

    @Override
    public String forDeployment() {
      return "work";
    }
  }
}
