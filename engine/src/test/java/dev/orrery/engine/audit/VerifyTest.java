package dev.orrery.engine.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.orrery.api.Cancellation;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Fault;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.audit.Verification;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.workflow.SampleWorkflows;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VerifyTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.flaky, start: test.slow}
        web:
          type: cloudify.nodes.Root
          instances: {deploy: 3}
          relationships:
            - type: cloudify.relationships.connected_to
              target: db
              source_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.join}
              target_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.join}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void script() {
    fixture
        .taking("slow", Duration.ofSeconds(5))
        .taking("join", Duration.ofSeconds(1))
        .task(
            "flaky",
            call ->
                fixture.runs("db.create").size() == 1 ? Outcome.failed("not yet") : Outcome.done())
        .task(
            "join",
            call -> {
              Subject.OfRelationship link = (Subject.OfRelationship) call.subject();
              EngineFixture.raise(link.source().runtimeProperties(), "joined");
              EngineFixture.raise(link.target().runtimeProperties(), "members");
              return Outcome.done();
            });
  }

  @Test
  void everyLegalHistoryVerifiesAndIsSealedWheneverNothingRuns() {
    for (int seed = 0; seed < 30; seed++) {
      fixture.begin(seed).deploy(folder, BLUEPRINT);
      fixture.sandbox().failWrites(0.05);
      fixture.sandbox().crashAfterWriteIf(() -> fixture.loop().happens(0.03));
      fixture.execute("install");
      fixture.execute("uninstall");
      fixture.sandbox().crashAfterWriteIf(() -> false);
      fixture.await(orrery -> orrery.deployments().delete(EngineFixture.ID, true, "tester"));
      fixture.deploy(folder, BLUEPRINT);
      assertSealed(5);
    }
  }

  @Test
  void aCancelAtAnyPointIsSealedToo() {
    installed();
    int length = fixture.journal().size();
    for (int seed = 0; seed < 2 * length; seed++) {
      fixture.begin(seed).deploy(folder, BLUEPRINT);
      String id =
          fixture.await(orrery -> orrery.executions().start(EngineFixture.request("install"))).id();
      int point = length - seed % length;
      CompletableFuture<?> end =
          fixture.sandbox().engine().executions().drive(id).toCompletableFuture();
      fixture.loop().runUntil(() -> fixture.journal().size() >= point || end.isDone());
      boolean kill = seed >= length;
      fixture.await(
          orrery ->
              orrery
                  .executions()
                  .cancel(id, kill ? Cancellation.KILL : Cancellation.CANCEL, "boss")
                  .thenCompose(asked -> orrery.executions().drive(id))
                  .handle(
                      (info, tooLate) ->
                          tooLate == null
                              ? assertThat(info.status().hasEnded()).isTrue()
                              : assertThat(tooLate).hasMessageContaining("has ended")));
      assertSealed(2);
    }
  }

  @Test
  void filesAdoptedDuringAnExecutionWaitForItsSeal() throws IOException {
    fixture.deploy(folder, BLUEPRINT);
    String id = fixture.startUntil("install", "db.start");
    Files.writeString(folder.resolve("notes.txt"), "new");
    fixture.deploy(folder, BLUEPRINT);
    Verification midway = audit().verify(Optional.empty());
    assertThat(midway.fault()).isEmpty();
    assertThat(midway.unsealedEvents()).isEqualTo(fixture.journal().size() - 2);
    fixture.await(orrery -> orrery.executions().drive(id));
    assertSealed(2);
  }

  @Test
  void failureEdgesAndLaterPhasesAreLegal() {
    Workflow rescue =
        SampleWorkflows.of(
            "rescue",
            context -> {
              if (context.earlier().size() == 2) {
                return Next.success();
              }
              String db = SampleWorkflows.idOf(context, "db");
              Schedule.Builder schedule = Schedule.builder();
              Step create =
                  Step.run("cloudify.interfaces.lifecycle.create")
                      .withOnFailure(Step.OnFailure.STOP);
              int tried = schedule.add(db, List.of(create));
              Step note =
                  new Step.SetProperties(
                      (Value.Dict) EngineFixture.json("{'rescued': true}"), List.of("old"));
              schedule.orderOnFailure(tried, schedule.add(db, List.of(note)));
              schedule.order(tried, schedule.add(db, List.of(Step.set(InstanceState.STARTED))));
              return Next.phase("try", schedule.build());
            });
    fixture.workflow(rescue).deploy(folder, BLUEPRINT);
    fixture.execute("rescue");
    assertThat(fixture.journal())
        .map(JournalRow::type)
        .containsSubsequence(
            "operation-failed", "properties-set", "phase-started", "state-changed");
    assertSealed(2);
  }

  @Test
  void aForgedFieldNeverEndsInAnythingButARefusal() {
    List<JournalRow> rows = installed();
    String execution = audit().executions().get(0).id();
    List<Consumer<Audit>> questions =
        List.of(
            audit -> audit.events(EventFilter.ALL, event -> {}),
            audit -> audit.diff(Moment.first(), Moment.latest()),
            audit -> audit.why("db", ValuePath.of("members"), write -> {}),
            audit -> audit.timeline(execution));
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      int at = random.nextInt(rows.size());
      String payload = rows.get(at).payload();
      List<MatchResult> fields =
          Pattern.compile("(?<=:)[0-9]+(?=[,}])|\\[]|_[0-9a-z]{6}\"")
              .matcher(payload)
              .results()
              .toList();
      if (fields.isEmpty()) {
        continue;
      }
      MatchResult field = fields.get(random.nextInt(fields.size()));
      String forgery =
          switch (field.group().charAt(0)) {
            case '[' -> "[null]";
            case '_' -> "\"";
            default -> random.nextBoolean() ? "-1" : "77";
          };
      List<JournalRow> forged = new ArrayList<>(rows);
      forged.set(
          at,
          with(
              rows.get(at),
              rows.get(at).sequence(),
              payload.substring(0, field.start()) + forgery + payload.substring(field.end())));
      assertBlames(faultOf(forged), forged.get(at));
      Audit audit =
          JournalAudit.of(new Forged(forged), fixture.sandbox().storage(), EngineFixture.ID);
      for (Consumer<Audit> question : questions) {
        Optional.ofNullable(catchThrowable(() -> question.accept(audit)))
            .ifPresent(thrown -> assertThat(thrown).isInstanceOf(Refusal.class));
      }
    }
  }

  @Test
  void anyChangedRemovedOrMovedRowIsCaught() {
    List<JournalRow> rows = installed();
    for (int at = 0; at < rows.size(); at++) {
      JournalRow row = rows.get(at);
      List<JournalRow> changed = new ArrayList<>(rows);
      changed.set(at, with(row, row.sequence(), row.payload() + " "));
      assertBlames(faultOf(changed), row);
      List<JournalRow> removed = new ArrayList<>(rows);
      removed.remove(at);
      assertThat(faultOf(removed).range().orElseThrow().stream()).isEqualTo(row.stream());
      List<JournalRow> moved = new ArrayList<>(rows);
      Collections.swap(moved, at, (at + 1) % rows.size());
      assertThat(faultOf(moved).range()).isPresent();
    }
  }

  @Test
  void aStepBeforeItsPrerequisitesIsIllegalWithNoSealToShowIt() {
    List<JournalRow> rows = new ArrayList<>(unsealed());
    JournalRow early =
        rows.stream().filter(row -> row.stream().contains("/web_")).findFirst().orElseThrow();
    rows.remove(early);
    rows.add(4, early);
    assertBlames(faultOf(rows), early);
    assertThat(faultOf(rows).problem()).contains("before its prerequisites");
  }

  @Test
  void noStepOrOutcomeMayBeJournaledTwice() {
    List<JournalRow> rows = unsealed();
    for (int at = 0; at < rows.size(); at++) {
      List<JournalRow> twice = new ArrayList<>(rows.subList(0, at + 1));
      JournalRow again = with(rows.get(at), rows.get(at).sequence() + 1, rows.get(at).payload());
      twice.add(again);
      assertBlames(faultOf(twice), again);
    }
  }

  @Test
  void whyNamesTheOtherEndOfARelationship() {
    installed();
    List<PropertyWrite> writes = new ArrayList<>();
    audit().why("db", ValuePath.of("members"), writes::add);
    assertThat(writes)
        .map(write -> write.value().orElseThrow().display())
        .containsExactly("1", "2", "3", "4", "5", "6");
    assertThat(writes)
        .filteredOn(
            write ->
                write.event().activity().operation().orElseThrow().runnerId().startsWith("web_"))
        .hasSize(3)
        .allMatch(write -> write.event().requestedBy().equals(Optional.of("tester")));
  }

  private List<JournalRow> installed() {
    fixture.deploy(folder, BLUEPRINT);
    fixture.execute("install");
    return fixture.journal();
  }

  private List<JournalRow> unsealed() {
    List<JournalRow> rows = installed();
    return rows.subList(0, rows.size() - 2);
  }

  private Audit audit() {
    return fixture.await(orrery -> orrery.audit(EngineFixture.ID));
  }

  private void assertSealed(long seals) {
    Verification result = audit().verify(Optional.empty());
    assertThat(result.fault()).isEmpty();
    assertThat(result.seals()).isEqualTo(seals);
    assertThat(result.unsealedEvents()).isZero();
  }

  private static void assertBlames(Fault fault, JournalRow row) {
    Fault.Range range = fault.range().orElseThrow();
    assertThat(range.stream()).as("%s", fault).isEqualTo(row.stream());
    assertThat(row.sequence()).as("%s", fault).isBetween(range.first(), range.last());
  }

  private static JournalRow with(JournalRow row, long sequence, String payload) {
    return new JournalRow(
        row.position(), row.stream(), sequence, row.type(), payload, row.endsWrite());
  }

  private Fault faultOf(List<JournalRow> rows) {
    return JournalAudit.of(new Forged(rows), fixture.sandbox().storage(), EngineFixture.ID)
        .verify(Optional.empty())
        .fault()
        .orElseThrow();
  }

  /** Gives the rows positions of its own, as another store would. */
  private record Forged(List<JournalRow> rows) implements History {
    @Override
    public void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader) {
      long position = 0;
      for (JournalRow row : rows) {
        position += 10;
        if (position > afterPosition) {
          reader.accept(
              new JournalRow(
                  position,
                  row.stream(),
                  row.sequence(),
                  row.type(),
                  row.payload(),
                  row.endsWrite()));
        }
      }
    }

    @Override
    public void readStream(String stream, long afterSequence, Consumer<JournalRow> reader) {
      readDeployment(
          stream,
          0,
          row -> {
            if (row.stream().equals(stream) && row.sequence() > afterSequence) {
              reader.accept(row);
            }
          });
    }
  }
}
