package dev.orrery.engine.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Outputs;
import dev.orrery.api.Requester;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentDecision;
import dev.orrery.engine.deployment.DeploymentReply;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.content.InstanceIdGenerator;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.JournalRow;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class DeploymentsTest {
  private static final String BLUEPRINT =
      """
      inputs:
        port: {type: integer, default: 80}
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: test.read}}
        pair: {type: cloudify.nodes.Root, instances: {deploy: 2}}
      outputs:
        port: {value: {get_input: port}}
        text: {value: {get_attribute: [app, text]}}
      """;

  @RegisterExtension
  final EngineFixture fixture =
      new EngineFixture()
          .task(
              "read",
              call -> {
                String text =
                    new String(
                        call.resource("./note.txt").orElse(new byte[0]), StandardCharsets.UTF_8);
                call.log(LogLevel.INFO, "read " + text);
                EngineFixture.own(call).set(ValuePath.of("text"), Value.of(text));
                return text.equals("broken") ? Outcome.aborted(text) : Outcome.done();
              });

  @TempDir Path folder;

  private Outputs outputs() {
    return fixture.await(orrery -> orrery.deployments().outputs(EngineFixture.ID));
  }

  private DeploymentState state() {
    return fixture.await(orrery -> orrery.deployments().get(EngineFixture.ID)).state();
  }

  private void delete(boolean force) {
    fixture.await(orrery -> orrery.deployments().delete(EngineFixture.ID, force, "tester"));
  }

  @Test
  void goesFromCreatedThroughStartedAndStoppedToGone() {
    assertThat(fixture.deploy(folder, BLUEPRINT).state()).isEqualTo(DeploymentState.CREATED);
    fixture.execute("install");
    assertThat(state()).isEqualTo(DeploymentState.STARTED);
    assertThatThrownBy(() -> delete(false)).hasMessageContaining("3 live instances");
    fixture.execute("uninstall");
    assertThat(state()).isEqualTo(DeploymentState.STOPPED);

    delete(false);

    assertThatThrownBy(this::state).hasMessage("there is no deployment 'demo'");
    assertThat(fixture.sandbox().storage().catalog().executions()).isEmpty();
  }

  @Test
  void oneThatIsCreatedAgainHasNewInstances() {
    fixture.deploy(folder, BLUEPRINT);
    fixture.execute("install");
    String before = fixture.instance("app").id();
    delete(true);

    fixture.deploy(folder, BLUEPRINT);

    assertThat(fixture.instance("app").id()).matches("app_[a-z0-9]{6}").isNotEqualTo(before);
    assertThat(fixture.instance("app").state()).isEqualTo(InstanceState.UNINITIALIZED);
    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
  }

  @Test
  void aDeleteThatIsSentAgainSparesASuccessor() {
    fixture.deploy(folder, BLUEPRINT);
    DeploymentChange delete =
        new DeploymentChange.Delete(
            EventLoop.EPOCH.minusSeconds(1), true, Requester.named("tester"));

    DeploymentDecision decision =
        delete.decide(
            EngineFixture.ID,
            DeploymentReplay.of(fixture.sandbox().storage(), EngineFixture.ID).deployment(),
            EventLoop.EPOCH);

    assertThat(decision).isEqualTo(new DeploymentDecision(List.of(), new DeploymentReply.Done()));
  }

  @Test
  void applyingTheSameFilesAgainJournalsNothing() {
    fixture.deploy(folder, BLUEPRINT);
    fixture.execute("install");
    List<JournalRow> before = fixture.journal();

    fixture.deploy(folder, BLUEPRINT);

    assertThat(fixture.journal()).isEqualTo(before);
  }

  @Test
  void changedFilesAreAdoptedOnlyWhenApplied() throws IOException {
    Files.writeString(folder.resolve("note.txt"), "broken");
    fixture.deploy(folder, BLUEPRINT);
    Files.writeString(folder.resolve("note.txt"), "mended");
    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.FAILED);

    fixture.deploy(folder, "# a comment moves every line\n" + BLUEPRINT);

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(outputs().values()).isEqualTo(EngineFixture.json("{'port': 80, 'text': 'mended'}"));
  }

  @Test
  void aFileIsFoundUnderTheNameThatANamespacedImportGivesIt() throws IOException {
    Files.writeString(folder.resolve("a--b.sh"), "found");
    fixture.task(
        "read",
        call ->
            call.resource("outer--inner--a--b.sh").isPresent()
                ? Outcome.done()
                : Outcome.aborted("missing"));
    fixture.deploy(folder, BLUEPRINT);

    assertThat(fixture.execute("install").error()).isEmpty();
  }

  @Test
  void aBlueprintMayGiveABuiltInWorkflowAnotherNameAndOtherDefaults() {
    fixture.deploy(
        folder,
        """
        inputs: {lenient: {default: true}}
        node_templates: {app: {type: cloudify.nodes.Root}}
        workflows:
          remove:
            mapping: default_workflows.cloudify.plugins.workflows.uninstall
            parameters: {ignore_failure: {default: {get_input: lenient}}}
        """);

    assertThat(fixture.execute("remove").parameters().get("ignore_failure"))
        .hasValue(Value.of(true));
  }

  @Test
  void changedInputsAreAdoptedOnlyWhileNothingIsLive() {
    Bundle bundle = EngineFixture.bundle(folder, BLUEPRINT);
    Arguments other = Arguments.none().withText("port", "8080");
    fixture.apply(bundle, Arguments.none());
    fixture.execute("install");

    assertThatThrownBy(() -> fixture.apply(bundle, other))
        .hasMessageContainingAll("live", "deployments update");
    fixture.execute("uninstall");
    fixture.apply(bundle, other);

    assertThat(outputs().values().get("port")).hasValue(Value.of(8080));
  }

  @Test
  void wrongInputsAreAllNamedAndStoreNothing() {
    Arguments wrong = Arguments.none().withText("port", "eighty").withText("colour", "red");

    assertThatThrownBy(() -> fixture.apply(EngineFixture.bundle(folder, BLUEPRINT), wrong))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContainingAll("port", "colour");
    assertThat(fixture.journal()).isEmpty();
    assertThat(fixture.sandbox().storage().catalog().blueprints()).isEmpty();
  }

  @Test
  void aBlueprintThatSomeoneUploadedIsNeitherReplacedNorDeletedUnderADeployment() {
    Bundle bundle = EngineFixture.bundle(folder, BLUEPRINT);
    fixture.await(orrery -> orrery.blueprints().upload(EngineFixture.ID, bundle, "tester"));
    fixture.await(
        orrery ->
            orrery.deployments().create(EngineFixture.ID, DeploymentRequest.of("other", "tester")));

    assertThatThrownBy(() -> fixture.deploy(folder, BLUEPRINT + "description: changed"))
        .hasMessageContaining("another blueprint");
    assertThatThrownBy(() -> fixture.await(orrery -> orrery.blueprints().delete(EngineFixture.ID)))
        .hasMessageContaining("has deployments: other");
  }

  @Test
  void anOutputWithNoValueDoesNotHideTheOthers() {
    fixture.deploy(folder, BLUEPRINT + "  which: {value: {get_attribute: [pair, x]}}");

    assertThat(outputs().values().get("port")).hasValue(Value.of(80));
    assertThat(outputs().errors()).containsOnlyKeys("which");
  }

  @Test
  void whatIsReadLaterIsWhatWasWatched() {
    List<Activity> watched = new ArrayList<>();
    List<Activity> read = new ArrayList<>();
    fixture.sandbox().engine().activities().watch(EngineFixture.ID, watched::add);
    fixture.deploy(folder, BLUEPRINT);
    fixture.execute("install");

    fixture.await(orrery -> orrery.activities().read(EngineFixture.ID, read::add));

    assertThat(read).containsExactlyInAnyOrderElementsOf(watched);
    assertThat(read.stream().filter(each -> each.operation().isPresent()))
        .extracting(Activity::type)
        .containsExactly("operation-started", "log", "operation-succeeded");
  }

  @Test
  void closingAWatchLeavesAnotherWithTheSameListener() {
    List<Activity> watched = new ArrayList<>();
    Consumer<Activity> listener = watched::add;
    Activities activities = fixture.sandbox().engine().activities();
    Activities.Watch first = activities.watchWithEffects(EngineFixture.ID, listener);
    activities.watchWithEffects(EngineFixture.ID, listener);

    first.close();
    first.close();
    fixture.deploy(folder, BLUEPRINT);

    assertThat(watched).isNotEmpty().doesNotHaveDuplicates();
  }

  @Test
  void whicheverWriteFailsFirstWatchersHearOfItOnceAndWorkGoesOnWhenItCan() {
    int kept = 1;
    while (pausesAfter(kept)) {
      kept++;
    }
    assertThat(kept).isGreaterThan(4);
  }

  /** Installs on a journal that takes so many writes, and then none for a minute. */
  private boolean pausesAfter(int kept) {
    List<Activity> watched = new ArrayList<>();
    AtomicLong writes = new AtomicLong();
    fixture.begin(0).deploy(folder, BLUEPRINT);
    fixture.sandbox().engine().activities().watch(EngineFixture.ID, watched::add);
    fixture
        .sandbox()
        .storage()
        .decideWritesBy(
            () ->
                writes.incrementAndGet() > kept
                        && fixture.loop().instant().isBefore(EventLoop.EPOCH.plusSeconds(60))
                    ? MemoryStorage.WriteOutcome.LOST
                    : MemoryStorage.WriteOutcome.STORED,
            () -> true);

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    boolean failed = writes.get() > kept;
    assertThat(watched)
        .as("after write %d", kept)
        .filteredOn(each -> each.type().equals(Activity.PAUSED))
        .hasSize(failed ? 1 : 0);
    return failed;
  }

  @Test
  void aFloodOfLogLinesKeepsItsBeginningAndItsEnd() {
    fixture.task(
        "read",
        call -> {
          IntStream.rangeClosed(1, 50_000).forEach(line -> call.log(LogLevel.INFO, "line " + line));
          return Outcome.done();
        });
    fixture.deploy(folder, BLUEPRINT);
    String id = fixture.execute("install").id();
    List<Activity> read = new ArrayList<>();

    fixture.await(orrery -> orrery.activities().readExecution(id, read::add));

    assertThat(read.stream().filter(Activity::isLogLine).map(Activity::message))
        .hasSize(10_101)
        .containsSubsequence("line 10000", "[39900 lines left out]", "line 49901", "line 50000");
  }

  @Test
  void aHundredThousandInstanceIdsAllDiffer() {
    InstanceIdGenerator ids = new InstanceIdGenerator(new MemoryStorage());

    assertThat(Stream.generate(() -> ids.next("vm")).limit(100_000).distinct().count())
        .isEqualTo(100_000);
  }
}
