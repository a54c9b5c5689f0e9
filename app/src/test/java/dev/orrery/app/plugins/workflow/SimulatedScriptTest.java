package dev.orrery.app.plugins.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Departure;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.ReplayResult;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.WorkflowReplay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SimulatedScriptTest {
  private final Simulator simulator = new Simulator();
  private Path folder;

  @BeforeEach
  void needsPython(@TempDir Path temporary) throws Exception {
    RequiredTools.assumeInstalled("python3");
    folder = temporary;
  }

  @AfterAll
  void close() {
    simulator.close();
  }

  private Simulation of(String script) throws IOException {
    return Simulation.of(FlowBlueprint.with(script, folder)).using(simulator);
  }

  @Test
  void aScriptHasVirtualTimeScriptedOperationsAndTheSimulatedStore() throws IOException {
    SimulatedRun run =
        of("""
            began = time.time()
            assert op("drain") == "drained"
            time.sleep(parameters.pause)
            assert 601 <= time.time() - began < 601.1
            assert datetime.datetime.now(datetime.timezone.utc).strftime("%Y %H:%M") == "2000 00:10"
            import pickle; assert pickle.loads(pickle.dumps(datetime.datetime.now())).year < 2001
            subprocess.run(["sleep", "0.02"], timeout=5)
            client = get_rest_client()
            client.secrets.create("made", "here")
            assert client.secrets.get("made").value == "here"
            assert [each.id for each in client.deployments.list()] == ["simulated"]
            op("dump")
            """)
            .on("web", "admin.drain", Script.doing(call -> Outcome.done(Value.of("drained"))))
            .execute("flow");

    assertThat(run.execution().error()).isEmpty();
    assertThat(run.duration()).isEqualTo(Duration.ofSeconds(602));
  }

  @Test
  void aSeedRepeatsAScriptsChance() throws IOException {
    Simulation simulation =
        of(
            "op('drain', n=random.random(), id=str(uuid.uuid4())); print('noise'); time.sleep(random.randint(1, 9999))");
    List<SimulatedRun> runs =
        LongStream.of(1, 1, 2).mapToObj(seed -> simulation.seed(seed).execute("flow")).toList();

    assertThat(runs.get(0).audit().verify(Optional.empty()))
        .isEqualTo(runs.get(1).audit().verify(Optional.empty()));
    assertThat(runs.get(0).duration()).isNotEqualTo(runs.get(2).duration());
  }

  @Tag("end-to-end")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "random.random()",
        "int(time.time())",
        "[it.n for it in {type('T', (), {'n': n})() for n in range(9)}]"
      })
  void theSweepFindsAScriptThatDoesNotReplay(String value) throws IOException {
    assertThat(of("op('drain', n=%s)".formatted(value)).sweep("flow").deviations()).isNotEmpty();
  }

  @Tag("end-to-end")
  @Test
  void aScriptThatReplaysPassesTheSweepAndRandomFaults() throws IOException {
    Simulation simulation =
        of(
            """
            op("drain", ticket=ctx.local_task(random.random).get(), ids=list({it.id for it in web}))
            time.sleep(60)
            op("dump", count=len(get_rest_client().node_instances.list()))
            """);

    Findings swept = simulation.sweep("flow");
    assertThat(swept.baseline().execution().error()).isEmpty();
    assertThat(swept.deviations()).isEmpty();
    assertThat(simulation.explore("flow", 5).deviations()).isEmpty();
  }

  @Test
  void aCancelEndsASleep() throws IOException {
    SimulatedRun run =
        of("time.sleep(600); op('drain')").cancelAfterWrite(1, Cancellation.CANCEL).execute("flow");

    assertThat(run.execution().status()).isEqualTo(ExecutionStatus.CANCELLED);
    assertThat(run.duration()).isZero();
  }

  @Tag("end-to-end")
  @Test
  void aScriptThatHangsEndsTheSimulationAndLeavesNothing() throws Exception {
    Path note = folder.resolve("note");
    Simulation simulation =
        of("""
            child = subprocess.Popen(["sleep", "100"])
            open("%s", "w").write("%%d\\n%%s" %% (child.pid, __file__))
            while True: pass
            """
                .formatted(note))
            .config(ConfigFactory.parseString("orrery.python.simulation-timeout = 1s"));

    assertThatThrownBy(() -> simulation.sweep("flow"))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("'flow'", "1 s of real time");
    List<String> left = Files.readAllLines(note);
    OrreryProcess.awaitGone(left.get(0));
    assertThat(Path.of(left.get(1)).getParent().getParent()).doesNotExist();
  }

  @Test
  void aMissingInterpreterIsNoOutcomeOfTheWorkflow() throws IOException {
    Simulation simulation =
        of("op('drain')")
            .config(ConfigFactory.parseString("orrery.python.program = no-such-python"));

    assertThatThrownBy(() -> simulation.execute("flow"))
        .hasMessageContaining("no-such-python is not installed");
  }

  @Test
  void aReplaySaysWhereAChangedScriptDepartsAndRunsNothingBeyondTheRecord() throws IOException {
    WorkflowReplay replay =
        WorkflowReplay.of(of("op('drain'); op('dump')").after("install").execute("flow").audit());
    Path touched = folder.resolve("touched");

    assertThatThrownBy(replay::requireAllCarryOn).hasMessageContaining("withStoredScripts()");
    replay.withStoredScripts().requireAllCarryOn();
    replay
        .blueprint(
            FlowBlueprint.with(
                "time.sleep(999); op('drain'); op('dump'); open('%s', 'w'); op('check')"
                    .formatted(touched),
                folder))
        .requireAllCarryOn();
    assertThat(touched).doesNotExist();

    List<ReplayResult> results =
        replay.blueprint(FlowBlueprint.with("op('drain'); op('check'); op('dump')", folder)).run();
    assertThat(results).hasSize(1);
    assertThat(results.get(0).verdict()).isEqualTo(ReplayResult.Verdict.DEPARTS);
    assertThat(results.get(0).failsResume()).isTrue();
    Departure departure = results.get(0).departure().orElseThrow();
    assertThat(departure.phase()).isEqualTo(2);
    assertThat(departure.recorded()).contains("admin.dump");
    assertThat(departure.asked()).contains("admin.check");
  }

  @Test
  void aReplayDoesNotJudgeByValuesThatItCannotRead() throws IOException {
    Audit history = of("op('drain', password='correct horse')").execute("flow").audit();

    assertThat(
            WorkflowReplay.of(history)
                .blueprint(FlowBlueprint.with("op('drain', password='another one')", folder))
                .run()
                .get(0)
                .reason()
                .orElseThrow())
        .contains("no key");
  }

  private static Arguments giving(String name, String value) {
    return Arguments.of(Value.Dict.EMPTY.with(name, Value.of(value)));
  }

  @Tag("end-to-end")
  @Test
  void aReplayKeepsTheScriptThatTheCallerChose() throws IOException {
    Path blueprint = FlowBlueprint.with("op('drain')", folder);
    Path other =
        Files.copy(blueprint.resolveSibling("flow.py"), blueprint.resolveSibling("other.py"));
    CliFixture.edit(other, "op('drain')", "op('dump')");
    WorkflowReplay replay =
        WorkflowReplay.of(
                Simulation.of(blueprint)
                    .using(simulator)
                    .execute("flow", giving("script_path", "other.py"))
                    .audit())
            .blueprint(blueprint);

    replay.requireAllCarryOn();
    CliFixture.edit(other, "op('dump')", "op('check')");
    assertThatThrownBy(replay::requireAllCarryOn).hasMessageContainingAll("departs", "admin.check");
  }

  @Tag("end-to-end")
  @Test
  void aScriptInTheRecordedParametersIsAStoredOne() throws IOException {
    Path blueprint = FlowBlueprint.with("op('drain')", folder);
    CliFixture.edit(
        blueprint,
        "flow.py, parameters: {",
        "script.script_runner.tasks.execute_workflow, parameters: {script_source: {default: pass}, ");
    Arguments script =
        giving("script_source", Files.readString(blueprint.resolveSibling("flow.py")));
    WorkflowReplay replay =
        WorkflowReplay.of(Simulation.of(blueprint).using(simulator).execute("flow", script).audit())
            .blueprint(blueprint);

    assertThatThrownBy(replay::requireAllCarryOn)
        .hasMessageContainingAll("no file of the blueprint", "withStoredScripts()");
    replay.withStoredScripts().requireAllCarryOn();
  }

  @Tag("end-to-end")
  @Test
  void aLibraryThatThisMachineLacksIsNoDeparture() throws IOException {
    WorkflowReplay replay =
        WorkflowReplay.of(of("op('drain')").execute("flow").audit())
            .blueprint(FlowBlueprint.with("import only_on_the_server; op('drain')", folder));

    assertThatThrownBy(replay::requireAllCarryOn)
        .hasMessageContainingAll("cannot be judged", "only_on_the_server");
  }

  @Tag("end-to-end")
  @Test
  void aReplayTakesAPluginsDeclarationFromTheChangedBlueprint() throws IOException {
    Path blueprint = FlowBlueprint.with("def flow(**given): op('drain')", folder);
    String code = Files.readString(blueprint.resolveSibling("flow.py"));
    for (String operation : List.of("drain", "check")) {
      Path plugin = Files.createDirectories(blueprint.resolveSibling("plugins/" + operation));
      Files.writeString(plugin.resolve("tasks.py"), code.replace("'drain'", "'" + operation + "'"));
    }
    CliFixture.edit(blueprint, "flow.py", "own.tasks.flow");
    CliFixture.edit(
        blueprint,
        "workflows:",
        "plugins: {own: {executor: central_deployment_agent, source: drain}}\nworkflows:");
    Config settings =
        ConfigFactory.parseMap(
            Map.of("orrery.python.environments", folder.resolve("environments").toString()));
    WorkflowReplay replay =
        WorkflowReplay.of(Simulation.of(blueprint).config(settings).execute("flow").audit())
            .config(settings)
            .blueprint(blueprint);
    replay.requireAllCarryOn();

    CliFixture.edit(blueprint, "source: drain", "source: check");
    assertThatThrownBy(replay::requireAllCarryOn).hasMessageContainingAll("departs", "admin.check");

    CliFixture.edit(
        blueprint, "source: check", "source: drain, install_arguments: '--no-index -r absent.txt'");
    assertThatThrownBy(replay::requireAllCarryOn).hasMessageContaining("absent.txt");
  }
}
