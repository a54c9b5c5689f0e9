package dev.orrery.engine.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.workflow.SampleWorkflows;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final String SHOP =
      """
      relationships:
        runs_on: {derived_from: cloudify.relationships.contained_in}
      node_templates:
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.op}
          relationships:
            - {type: runs_on, target: vm}
            - type: cloudify.relationships.connected_to
              target: db
              source_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.link}
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {start: test.flaky}
        vm:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.op}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  @TempDir Path out;

  @Test
  void aResumeIsAmongTheRequests() throws IOException {
    fixture.task("flaky", any -> Outcome.aborted("no")).deploy(folder, SHOP);
    String id = fixture.execute("install").id();
    fixture.await(orrery -> orrery.executions().resume(id, false, "ada"));
    fixture.drive(id);

    assertThat(page().expectFirst("tbody").text()).contains("ada resuming install #1");
  }

  @Test
  void thePageTellsWhoAskedWhatFailedAndWhoWrote() throws IOException {
    fixture
        .task(
            "flaky",
            any -> fixture.runs("db.start").size() < 5 ? Outcome.failed("busy") : Outcome.done())
        .taking("flaky", Duration.ofSeconds(5))
        .task(
            "link",
            call -> {
              EngineFixture.raise(
                  ((Subject.OfRelationship) call.subject()).target().runtimeProperties(),
                  "clients");
              return Outcome.done();
            });
    fixture.deploy(folder, SHOP);
    fixture.execute("install");
    fixture.execute(ExecutionRequest.of(EngineFixture.ID, "install", "ada").withTaskRetries(1));

    Document page = page();

    String seal = audit().verify(Optional.empty()).latestSeal().orElseThrow().toString();
    assertThat(page.expectFirst(".callout").text()).contains("The seals verify", seal);
    assertThat(page.expectFirst("tbody").text())
        .containsSubsequence("ada install #2 ✓ succeeded", "tester install #1 ✕ failed after 35 s");
    assertThat(page.expectFirst("section").text())
        .containsSubsequence("Failures", "install #1 failed", "start busy", "install #2 succeeded");
    assertThat(page.select(".topology .name").eachText()).containsExactly("db", "vm", "web");
    assertThat(page.select("#topology tbody tr").get(2).text())
        .contains("contained in vm", "connected_to db", "● started");
    assertThat(page.select(".execution").get(0).select(".critical .label b").eachText())
        .containsExactly("start", "create", "establish (source)");
    assertThat(page.select(".execution").get(1).select(".sign").eachText())
        .containsExactly("↻", "↻", "✕");
    assertThat(page.expectFirst("#property-changes tbody").text())
        .containsSubsequence(
            fixture.instance("db").id(),
            "clients 1",
            fixture.instance("web").id(),
            "establish",
            "for ada");
  }

  @Test
  void anUnfinishedExecutionAndThenItsInterruptionAreShown() throws IOException {
    fixture.taking("flaky", Duration.ofSeconds(5)).deploy(folder, SHOP);
    String id = fixture.startUntil("install", "db.start");
    assertThat(page().text()).contains("unfinished", "no outcome yet");

    fixture.sandbox().crash();
    fixture.await(orrery -> orrery.executions().drive(id));

    assertThat(page().expectFirst(".legend").text()).contains("interrupted");
  }

  @Test
  void thePageLoadsNothingAndItsPolicyAdmitsOnlyItsOwnStyle() throws Exception {
    fixture.deploy(folder, SHOP);
    fixture.execute("install");

    Document page = page();

    String css = page.expectFirst("style").data();
    byte[] hash = MessageDigest.getInstance("SHA-256").digest(css.getBytes(UTF_8));
    assertThat(page.expectFirst("meta[http-equiv]").attr("content"))
        .startsWith(
            "default-src 'none'; style-src 'sha256-"
                + Base64.getEncoder().encodeToString(hash)
                + "';");
    assertThat(css).doesNotContain("url(", "@import");
    assertThat(page.select("script, link, [src], [style]")).isEmpty();
    assertThat(page.select("[href]").eachAttr("href"))
        .isNotEmpty()
        .allMatch(link -> link.startsWith("#") && page.select(link).size() == 1);
  }

  @Test
  void usersTextStaysText() throws IOException {
    String markup = "\"></title></svg></style><img src=x onerror=y>&lt;";
    fixture.task(
        "op",
        call -> {
          EngineFixture.own(call).set(ValuePath.of("key" + markup), Value.of("value" + markup));
          return Outcome.failed("error\u0000\ud800" + markup);
        });
    String blueprint =
        """
        relationships:
          'type@': {derived_from: cloudify.relationships.depends_on}
        node_templates:
          'target@': {type: cloudify.nodes.Root}
          'node@':
            type: cloudify.nodes.Root
            interfaces: {ops: {'op@': test.op}}
            relationships: [{type: 'type@', target: 'target@'}]
        """;
    fixture.workflow(new OneOperation("flow" + markup, "node" + markup, "ops.op" + markup));
    Bundle bundle = EngineFixture.bundle(folder, blueprint.replace("@", markup));
    fixture.await(
        orrery ->
            orrery
                .deployments()
                .apply(EngineFixture.ID, bundle, Arguments.none(), "author" + markup));
    Value.Dict parameters = Value.Dict.EMPTY.with("note", Value.of("note" + markup));
    fixture.execute(
        ExecutionRequest.of(EngineFixture.ID, "flow" + markup, "user" + markup)
            .withTaskRetries(1)
            .withParameters(Arguments.of(parameters)));

    Document page = page();

    assertThat(page.select("img, [onerror]")).isEmpty();
    for (String field : List.of("flow", "node", "target", "type", "op", "key")) {
      assertThat(page.text()).contains(field + markup);
    }
    String inNames = markup.replace("/", "%2F");
    assertThat(page.text()).contains("author" + inNames, "user" + inNames);
    assertThat(page.text()).contains("error��" + markup, "value\\" + markup, "note\\" + markup);
  }

  @Test
  void aLargeHistoryGivesAPageOfBoundedSizeThatSaysWhatItLeavesOut() throws IOException {
    fixture.task(
        "op",
        call -> {
          EngineFixture.own(call).set(ValuePath.of("k".repeat(500)), Value.of("v".repeat(5_000)));
          return Outcome.done();
        });
    fixture.workflow(SampleWorkflows.of("idle", context -> Next.success()));
    fixture.deploy(
        folder,
        IntStream.range(0, 210)
            .mapToObj(
                """
                  %s%%d:
                    type: cloudify.nodes.Root
                    instances: {deploy: 2}
                    interfaces: {cloudify.interfaces.lifecycle: {create: test.op}}
                """
                        .formatted("n".repeat(200))
                    ::formatted)
            .collect(Collectors.joining("", "node_templates:\n", "")));
    IntStream.range(0, 210).forEach(any -> fixture.execute("idle"));
    fixture.execute("install");

    Document page = page();

    assertThat(Files.size(out.resolve("report.html"))).isLessThan(1_000_000);
    assertThat(page.select(".left-out").text())
        .containsSubsequence(
            "12 older requests",
            "170 nodes",
            "10 nodes",
            "360 operations",
            "191 older executions",
            "120 older changes");
    assertThat(page.text()).contains("4,402 more characters", "420 started");
  }

  @Test
  void aChangedRowIsToldAtTheTop() throws IOException {
    fixture.deploy(folder, SHOP);
    fixture.execute("install");

    Document forged = pageOf(changing(payload -> payload.replace("tester", "nobody")));
    Document garbled = pageOf(changing(payload -> payload.replace("\"started\"", "")));

    assertThat(forged.expectFirst(".callout").text()).contains("does not verify", "stream");
    assertThat(forged.select("section")).hasSize(5);
    assertThat(garbled.text()).contains("does not verify", "cannot be replayed", "cannot be read");
  }

  @Test
  void aFileThatCannotBeWrittenIsRefusedAndNothingIsLeft() {
    fixture.deploy(folder, SHOP);

    for (Path file : List.of(out, out.resolve("missing/a.html"), out.resolve("a".repeat(300)))) {
      assertThatThrownBy(() -> audit().report(file))
          .isInstanceOf(Refusal.class)
          .hasMessageStartingWith("cannot write " + file);
    }
    assertThat(out).isEmptyDirectory();
  }

  private record OneOperation(String name, String node, String operation) implements Workflow {
    @Override
    public Map<String, Parameter> parameters() {
      return Map.of("note", Parameter.mandatory("string"));
    }

    @Override
    public Next next(WorkflowContext context) {
      Schedule.Builder schedule = Schedule.builder();
      schedule.add(SampleWorkflows.idOf(context, node), List.of(Step.run(operation)));
      return context.earlier().isEmpty()
          ? Next.phase(name, schedule.build())
          : Next.endingAs(context.earlier().get(0));
    }
  }

  private Audit changing(UnaryOperator<String> edit) {
    MemoryStorage storage = fixture.sandbox().storage();
    History history = storage.history();
    History edited =
        new History() {
          @Override
          public void readDeployment(String key, long after, Consumer<JournalRow> reader) {
            history.readDeployment(key, after, row -> reader.accept(changed(row, edit)));
          }

          @Override
          public void readStream(String stream, long after, Consumer<JournalRow> reader) {
            history.readStream(stream, after, row -> reader.accept(changed(row, edit)));
          }
        };
    return JournalAudit.of(edited, storage.blobs(), EngineFixture.ID);
  }

  private static JournalRow changed(JournalRow row, UnaryOperator<String> edit) {
    return new JournalRow(
        row.position(),
        row.stream(),
        row.sequence(),
        row.type(),
        edit.apply(row.payload()),
        row.endsWrite());
  }

  private Audit audit() {
    return fixture.await(orrery -> orrery.audit(EngineFixture.ID));
  }

  private Document page() throws IOException {
    return pageOf(audit());
  }

  private Document pageOf(Audit audit) throws IOException {
    Path file = out.resolve("report.html");
    audit.report(file);
    return Jsoup.parse(file.toFile());
  }
}
