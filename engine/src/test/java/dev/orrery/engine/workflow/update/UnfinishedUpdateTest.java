package dev.orrery.engine.workflow.update;

import static dev.orrery.engine.workflow.update.UpdateFixture.same;
import static dev.orrery.engine.workflow.update.UpdateFixture.treatments;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An update that stops anywhere can be resumed, repeated or taken back. */
class UnfinishedUpdateTest {
  /** Set {@code -Dstride=1} to cancel after every write. */
  private static final int STRIDE = Integer.getInteger("stride", 5);

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private UpdateFixture updates;

  /** What the operations have made: nodes with their sizes, and sides of links. */
  private final Map<String, String> world = new TreeMap<>();

  private Optional<String> failing = Optional.empty();

  @BeforeEach
  void prepare() {
    updates = new UpdateFixture(fixture, folder);
    Stream.of("create", "update", "establish")
        .forEach(task -> fixture.task(task, call -> act(call, true)));
    Stream.of("delete", "unlink").forEach(task -> fixture.task(task, call -> act(call, false)));
  }

  private Outcome act(Invocation call, boolean making) {
    String label = fixture.labels().get(fixture.runs().size() - 1);
    if (failing.equals(Optional.of(label))) {
      return Outcome.aborted("no");
    }
    String thing = label.substring(0, label.lastIndexOf('.'));
    if (!making) {
      world.remove(thing);
    } else if (call.subject() instanceof Subject.OfRelationship) {
      world.put(thing, "linked");
    } else {
      world.put(thing, call.subject().runner().properties().get("size").orElseThrow().display());
    }
    // Nothing unlinks a greeting: it goes with its target.
    if (label.equals("schema.delete")) {
      world.remove("web>schema.source");
    }
    return Outcome.done();
  }

  private Map<String, String> begin(String blueprint) {
    world.clear();
    fixture.begin(1);
    updates.install(blueprint);
    return Map.copyOf(world);
  }

  private void resume(String id) {
    fixture.await(orrery -> orrery.executions().resume(id, false, "tester"));
    assertThat(fixture.await(orrery -> orrery.executions().drive(id)).error()).isEmpty();
    updates.requireSettled();
  }

  @ParameterizedTest
  @CsvSource({"resumed, 1", "repeated, 4", "taken back, 2"})
  void cancelledAllAlongTheWay(String sequel, int firstWrite) {
    Map<String, String> wanted =
        begin(sequel.equals("taken back") ? UpdateBlueprints.BEFORE : UpdateBlueprints.AFTER);
    int cancels = 0;
    for (int write = firstWrite; ; write += STRIDE) {
      begin(UpdateBlueprints.BEFORE);
      int limit = fixture.sandbox().writes() + write;
      String id = updates.start(updates.to(UpdateBlueprints.AFTER));
      BooleanSupplier ended =
          () ->
              fixture.sandbox().storage().catalog().execution(id).orElseThrow().status().hasEnded();
      fixture.loop().runUntil(() -> fixture.sandbox().writes() >= limit || ended.getAsBoolean());
      // The crash holds the execution still, so that the cancel falls at this very write.
      fixture.sandbox().crash();
      if (ended.getAsBoolean()) {
        break;
      }
      fixture.await(orrery -> orrery.executions().cancel(id, Cancellation.CANCEL, "tester"));
      fixture.await(orrery -> orrery.executions().drive(id));
      cancels++;

      assertThat(updates.states().keySet())
          .containsAll(world.keySet().stream().filter(thing -> !thing.contains(">")).toList());
      if (sequel.equals("resumed")) {
        fixture.await(orrery -> orrery.executions().resume(id, true, "tester"));
        assertThat(fixture.await(orrery -> orrery.executions().drive(id)).error()).isEmpty();
        updates.requireSettled();
      } else {
        assertThat(
                updates.finish(
                    updates.to(
                        sequel.equals("repeated")
                            ? UpdateBlueprints.AFTER
                            : UpdateBlueprints.BEFORE)))
            .filteredOn(label -> label.contains(">"))
            .doesNotHaveDuplicates();
      }
      assertThat(world).as("cancelled after write %d", write).isEqualTo(wanted);
      assertThat(updates.states().values()).containsOnly("started");
    }
    assertThat(cancels).isGreaterThan(50 / STRIDE);
  }

  @ParameterizedTest
  @CsvSource({
    "legacy.delete",
    "db.delete",
    "queue.delete",
    "cache.create",
    "web>schema.source.establish",
    "api>mail.target.establish"
  })
  void failedThenResumedOrRepeated(String operation) {
    Map<String, String> wanted = begin(UpdateBlueprints.AFTER);
    for (boolean resuming : List.of(true, false)) {
      begin(UpdateBlueprints.BEFORE);
      failing = Optional.of(operation);
      ExecutionInfo failed = updates.run(updates.to(UpdateBlueprints.AFTER));
      failing = Optional.empty();

      assertThat(failed.status()).isEqualTo(ExecutionStatus.FAILED);
      if (resuming) {
        resume(failed.id());
        assertThat(fixture.labels())
            .filteredOn(label -> label.contains(">") && !label.equals(operation))
            .doesNotHaveDuplicates();
      } else {
        updates.finish(updates.to(UpdateBlueprints.AFTER));
      }
      assertThat(world).isEqualTo(wanted);
    }
  }

  @Test
  void aResumeKeepsToTheBlueprintThatTheUpdateBeganWith() {
    begin(UpdateBlueprints.of("old Plain 1"));
    fixture.await(
        orrery ->
            orrery
                .blueprints()
                .upload(
                    "next",
                    EngineFixture.bundle(folder, UpdateBlueprints.of("meant Plain 1")),
                    "tester"));
    failing = Optional.of("old.delete");
    ExecutionInfo failed = updates.run(same().withBlueprintId("next"));
    failing = Optional.empty();
    fixture.await(orrery -> orrery.blueprints().delete("next"));
    fixture.await(
        orrery ->
            orrery
                .blueprints()
                .upload(
                    "next",
                    EngineFixture.bundle(folder, UpdateBlueprints.of("other Plain 1")),
                    "tester"));

    resume(failed.id());

    assertThat(updates.states()).isEqualTo(Map.of("meant", "started"));
  }

  @Test
  void thePreviewTellsWhatIsOwedUntilAnotherWorkflowSettlesIt() {
    for (String workflow : List.of("install", "uninstall")) {
      begin(UpdateBlueprints.of("db Plain 1", "web Plain 1 uses:db"));
      failing = Optional.of("db.create");
      updates.run(updates.to(UpdateBlueprints.of("db Plain 2", "web Plain 1 uses:db")));
      failing = Optional.empty();
      assertThat(treatments(updates.preview(same())))
          .containsExactly("install db: an earlier execution did not finish it");

      assertThat(fixture.execute(workflow, "{'node_ids': ['db']}").error()).isEmpty();

      assertThat(fixture.labels()).filteredOn(label -> label.contains(">")).doesNotHaveDuplicates();
      assertThat(updates.finish(same())).isEmpty();
    }
  }

  @Test
  void ignoreFailureGetsPastAnOldScriptThatCannotSucceed() {
    begin(UpdateBlueprints.of("old Plain 1"));
    failing = Optional.of("old.delete");
    UpdateRequest request = updates.to(UpdateBlueprints.of("new Plain 1"));
    updates.run(request);
    assertThat(updates.states()).isEqualTo(Map.of("old", "deleting"));

    updates.finish(request.withOptions(UpdateOption.IGNORE_FAILURE));

    assertThat(updates.states()).isEqualTo(Map.of("new", "started"));
  }
}
