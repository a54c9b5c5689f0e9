package dev.orrery.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import dev.orrery.testkit.Coverage;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.junit.SimulatorExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SimulatorExtension.class)
class ScenarioRunnerTest {
  private static final Path SHOP = Path.of("../examples/shop/blueprint.yaml");
  private static final String HEAD =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins: {p: {executor: central_deployment_agent, install: false}}
      """;
  private static final String REPLICAS =
      HEAD
          + """
          inputs: {version: {type: string, default: v1}}
          node_types:
            Web:
              derived_from: cloudify.nodes.Root
              properties: {version: {default: {get_input: version}}}
          outputs:
            version: {value: {get_input: version}}
          node_templates:
            web:
              type: Web
              instances: {deploy: 3}
              interfaces: {cloudify.interfaces.lifecycle: {start: p.start, stop: p.stop}}
          """;
  private static final String UNRELATED =
      HEAD
          + """
          node_templates:
            db:
              type: cloudify.nodes.Root
              interfaces: {cloudify.interfaces.lifecycle: {create: p.create}}
            web:
              type: cloudify.nodes.Root
              interfaces:
                cloudify.interfaces.lifecycle:
                  create: p.create
                  start: {implementation: p.start, inputs: {ip: {get_attribute: [db, ip]}}}
          outputs: {seen: {value: {get_attribute: [web, seen]}}}
          """;

  @TempDir Path folder;
  private final Simulator simulator;
  private final ScenarioRunner runner;

  ScenarioRunnerTest(Simulator simulator) {
    this.simulator = simulator;
    this.runner = new ScenarioRunner().using(simulator);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Path scenario(String blueprint, String text) throws IOException {
    write("blueprint.yaml", blueprint);
    return write("scenarios/a.yaml", text);
  }

  private Path ofShop(String text) throws IOException {
    return scenario(Files.readString(SHOP), text);
  }

  @TestFactory
  Stream<DynamicTest> theExamplesScenariosPass() {
    return ScenarioFiles.in(SHOP.resolveSibling("scenarios")).scenarios().stream()
        .map(file -> dynamicTest(file.toString(), () -> runner.run(file).assertPassed()));
  }

  @Test
  void theGuideShowsTheExamplesScenarios() throws IOException {
    String guide = Files.readString(Path.of("../docs/guides/testing.md"));
    for (Path file : ScenarioFiles.in(SHOP.resolveSibling("scenarios")).scenarios()) {
      assertThat(guide).contains(Files.readString(file));
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "operations: [{node: web, operation: start, outcome: abort}] | expect.status | to succeed, but it failed",
        "expect: {status: failed} | expect.status | to fail, but it succeeded",
        "{operations: [{node: web, operation: start, outcome: abort}], expect: {status: failed, error: disk}} | expect.error | to contain 'disk'",
        "expect: {outputs: {database_port: 1}} | expect.outputs.database_port | expected 1, but it is null",
        "expect: {order: [web.create, database.start]} | expect.order | web.create to end before database.start",
        "expect: {order: [[database.start, web.start], [web.start, web.stop]]} | expect.order[1] | web.stop to run",
        "expect: {attempts: {web.start: {at_most: 1}}} | expect.attempts.web.start | at most 1, but it made 2",
        "{crashes: [{node: database, during: start}], expect: {attempts: {database.start: 3}}} | expect.attempts.database.start | but it made 2",
        "workflows: [{workflow: install, operations: [{node: database, operation: start, outcome: abort}]}, {workflow: uninstall, expect: {least_started: {web: 1}}}] | workflows[0].expect.status | but it failed",
        "expect: {duration: 2s} | expect.duration | expected 2s, but it took 7s",
        "workflows: [install, {workflow: uninstall, expect: {least_started: {web: 1}}}] | workflows[1].expect.least_started.web | is stopping"
      })
  void anExpectationThatDoesNotHoldFails(String text, String check, String problem)
      throws IOException {
    ScenarioResult result = runner.run(ofShop(text));

    SimulationFailure failure = result.failure().orElseThrow().cause();
    assertThat(failure.check()).isEqualTo(check);
    assertThat(failure.problem()).contains(problem).hasLineCount(1);
    assertThatThrownBy(result::assertPassed).hasMessageContainingAll(problem, "runner.onlyStep(");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "expcet: {} | the file cannot have 'expcet'",
        "expect: {stauts: failed} | expect cannot have 'stauts'",
        "{runs: 1, runs: 2} | 'runs' is written twice",
        "expect: {status: ok} | expect.status must be succeeded or failed",
        "expect: {error: oops} | expect.error needs 'status: failed'",
        "expect: {order: []} | expect.order is empty",
        "expect: {outputs: } | expect.outputs is empty",
        "expect: {order: [web.start]} | needs two operations",
        "expect: {order: [web.start, web.strat]} | expect.order[1]: 'web.strat' names no mapped operation",
        "expect: {attempts: {web: 1}} | must name a node and an operation",
        "expect: {attempts: {wbe.start: 0}} | expect.attempts.wbe.start: 'wbe.start' names no node",
        "expect: {duration: {at_least: 2, at_most: 1}} | expect.duration can never hold",
        "expect: {outputs: {port: 1}} | expect.outputs.port names no output (there are: database_port)",
        "expect: {least_started: {wbe: 1}} | least_started.wbe names no node",
        "expect: {least_started: {web: 1}} | can never hold: the workflow begins with 0",
        "workflows: [] | has no workflow",
        "workflows: [instal] | workflows[0]: ",
        "workflows: [{workflow: install, retries: 1}] | workflows[0] cannot have 'retries'",
        "{workflows: [{workflow: install, expect: {}}], expect: {}} | has an 'expect' of its own",
        "workflows: [install, {workflow: uninstall, operations: [{node: web, operation: sotp}]}] | workflows[1].operations[0]: 'web.sotp'",
        "{workflows: [install, uninstall], operations: [{node: 'web#3', operation: stop}]} | operations[0]: 'web#3.stop'",
        "crashes: [{node: web, after: stop}] | crashes[0] never happens",
        "crashes: [{after_write: 999}] | crashes[0] never happens",
        "workflows: [install, {workflow: restart, operations: [{node: web, operation: create, outcome: abort}]}] | workflows[1].operations[0] never happens",
        "blueprint: absent.yaml | blueprint names",
        "inputs: {size: 1} | size",
        "operations: [{node: web, operation: craete, safe_to_repeat: false}] | operations[0]: 'web.craete'",
        "operations: [{node: web, operation: create, safe_to_repeat: true}] | can only be false",
        "runs: many | runs must be a whole number",
        "crash_sweep: 1 | crash_sweep must be true or false",
        "expect: [ | a.yaml:1:"
      })
  void aMistakeIsAnErrorWithItsPlace(String text, String message) throws IOException {
    ScenarioResult result = runner.run(ofShop(text));

    assertThat(result.error().orElseThrow()).contains("a.yaml", message);
    assertThat(result.passed()).isFalse();
  }

  @Test
  void whatFaultsMayChangeIsCheckedOnlyInThePlainRun() throws IOException {
    Path file =
        ofShop(
            """
            retries: 1
            operations: [{node: database, operation: start, outcome: fail, message: no disk}]
            crashes: [{node: database, during: create}]
            runs: 15
            crash_sweep: true
            expect:
              status: failed
              error: no disk
              attempts: {database.create: 2, database.start: 2, web.create: 0}
              duration: 5s
              order: [database.create, database.start]
            """);

    ScenarioResult result = runner.run(file);

    result.assertPassed();
    assertThat(result.runs()).isGreaterThan(20);
    assertThat(runner.runs(2).crashSweep(false).run(file).runs()).isEqualTo(3);
  }

  @Test
  void aSequenceTakesInputsAndBlueprintsAndMayNameWhatALaterWorkflowAdds() throws IOException {
    write(
        "v2.yaml",
        REPLICAS
            + """
              cache:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {start: p.start}}
            """);
    Path file =
        scenario(
            REPLICAS,
            """
            inputs: {version: 1.10}
            blueprints: {v2: ../v2.yaml}
            operations: [{node: cache, operation: start, outcome: abort}]
            crashes: [{node: cache, during: start}]
            workflows:
              - {workflow: install, expect: {outputs: {version: "1.10"}}}
              - {workflow: update, parameters: {blueprint_id: v2}}
            expect: {status: failed, attempts: {cache.start: 2}}
            """);

    ScenarioResult result = runner.run(file);

    result.assertPassed();
    assertThat(result.coverage().neverRun()).containsExactly("web.stop");
    assertThat(result.coverage().neverFailed()).containsExactly("web.start");
  }

  @Test
  void aRolloutThatTakesTwoReplicasDownIsFound() throws IOException {
    String text =
        """
        workflows:
          - install
          - workflow: update
            parameters: {inputs: {version: v2}, max_unavailable: %d}
            runs: 5
            expect: {least_started: {web: 2}, outputs: {version: v2}}
        """;

    runner.run(scenario(REPLICAS, text.formatted(1))).assertPassed();
    ScenarioFailure failure =
        runner.run(scenario(REPLICAS, text.formatted(2))).failure().orElseThrow();

    assertThat(failure.step()).isEqualTo(2);
    assertThat(failure.cause().problem()).contains("but found 1");
  }

  @Test
  void aSweepFindsACreateThatIsNotSafeToRepeat() throws IOException {
    Path file = ofShop("operations: [{node: database, operation: create, safe_to_repeat: false}]");

    runner.run(file).assertPassed();
    ScenarioFailure failure = runner.crashSweep(true).run(file).failure().orElseThrow();

    assertThat(failure.repeat().onlyFaults())
        .contains("crash during attempt 1 of database#1.create");
  }

  @Test
  void aFaultThatNeverComesIsAnError() throws IOException {
    ScenarioResult result = runner.onlyFaults("fail attempt 1 of databse#1.create").run(ofShop(""));

    assertThat(result.error().orElseThrow()).contains("never meets the fault", "databse");
  }

  @Test
  void aScenarioIsFoundThoughItsNameHasTheWordInputs() throws IOException {
    Path scenario = write("scenarios/large-inputs.yaml", "{inputs: {size: 9}, runs: 5}");
    write("scenarios/prod-inputs.yaml", "size: 9");

    assertThat(ScenarioFiles.in(folder).scenarios()).containsExactly(scenario);
  }

  @Test
  void aSensitiveOutputCannotBeExpected() throws IOException {
    Path file =
        scenario(
            UNRELATED.replace("seen", "password"),
            """
            operations: [{node: web, operation: start, set: {password: hush}}]
            expect: {outputs: {password: hush}}
            """);

    assertThat(runner.run(file).error().orElseThrow()).contains("is sensitive");
  }

  @Test
  void aMissingRelationshipFailsUnlessItIsAllowed() throws IOException {
    assertThat(runner.run(scenario(UNRELATED, "")).failure().orElseThrow().cause().problem())
        .contains("web.start reads an attribute of 'db'");
    runner.run(scenario(UNRELATED, "allow_missing_relationships: true")).assertPassed();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0 | {order: [db.create, web.start]}", "0 | {}", "7 | {}"})
  void aRaceIsShrunkAndRepeated(long seed, String expect) throws IOException {
    Path file =
        scenario(
            UNRELATED,
            """
            allow_missing_relationships: true
            operations:
              - {node: db, operation: create, duration: 0.9, set: {ip: here}}
              - {node: web, operation: start, set: {seen: {get_attribute: [db, ip]}}}
            expect: %s
            """
                .formatted(expect));

    SimulationFailure found = runner.seed(seed).runs(30).run(file).failure().orElseThrow().cause();
    SimulationFailure again =
        runner
            .seed(found.seed())
            .onlyFaults(found.onlyFaults())
            .run(file)
            .failure()
            .orElseThrow()
            .cause();

    assertThat(found.faults()).hasSizeBetween(1, 2);
    assertThat(again.summary().get(0)).isEqualTo(found.summary().get(0));
  }

  @Test
  void aJavaWorkflowsFailurePathIsReportedUntilAScenarioTakesIt() throws IOException {
    ScenarioRunner extended = runner.with(it -> it.workflow(new StartOrStop()));
    ScenarioResult good = extended.run(scenario(REPLICAS, "workflows: [start_or_stop]"));
    ScenarioResult bad =
        extended.run(
            scenario(
                REPLICAS,
                """
                workflows: [start_or_stop]
                operations: [{node: web, operation: start, outcome: abort}]
                """));

    assertThat(good.coverage().failurePathsNeverTaken())
        .containsExactly("from web.start to web.stop");
    Coverage both =
        ScenarioResult.coverageOf(List.of(good, bad)).get(folder.resolve("blueprint.yaml"));
    assertThat(both.failurePathsNeverTaken()).isEmpty();
    assertThat(both.neverRun()).isEmpty();
  }

  private static final class StartOrStop implements Workflow {
    @Override
    public String name() {
      return "start_or_stop";
    }

    @Override
    public Next next(WorkflowContext context) {
      if (!context.earlier().isEmpty()) {
        return Next.success();
      }
      Schedule.Builder schedule = Schedule.builder();
      String web = context.layout().instances().get(0).id();
      schedule.orderOnFailure(
          schedule.add(web, List.of(Step.run("cloudify.interfaces.lifecycle.start"))),
          schedule.add(web, List.of(Step.run("cloudify.interfaces.lifecycle.stop"))));
      return Next.phase("start", schedule.build());
    }
  }

  @Test
  void aSingleSimulationHonoursExpectationsAndRefusesWhatToRun() throws IOException {
    Simulation shop = Simulation.of(SHOP).using(simulator);
    Simulation exact = shop.scenario(write("a.yaml", "expect: {duration: 7s}"));

    assertThat(exact.explore("install", 3).deviations()).isEmpty();
    assertThat(exact.sweep("install").deviations()).isEmpty();
    assertThatThrownBy(
            () -> exact.usualDuration(Duration.ZERO).onlyFaults("none").execute("install"))
        .isInstanceOf(SimulationFailure.class);
    assertThatThrownBy(() -> shop.scenario(write("b.yaml", "{workflows: [install], runs: 1}")))
        .hasMessageContaining("has 'runs', 'workflows'");
  }

  @Test
  void scenariosAreToldFromOtherFilesAndBrokenOnesAreKept() throws IOException {
    write("blueprint.yaml", REPLICAS);
    write("types.yaml", "workflows: {a: a.py}\nnode_types: {}");
    write("inputs.yaml", "retries: 3");
    write("prod.yaml", "seed: 1\noperations: [read, write]");
    write("chart/pod.yaml", "name: {{ x }\n");
    write(".hidden/a.yaml", "expect: {}");
    write("bad-inputs.yml", "expect: {status: failed}\ninputs: scenarios/small.yaml");
    write("broken.yaml", "expect: [\n");
    write("old.yaml", "operations: [{node: web, operation: start}]");
    write("scenarios/small.yaml", "version: v0");
    write("scenarios/v2.yaml", REPLICAS);
    write("scenarios/typo.yaml", "expcet: {}");

    ScenarioFiles found = ScenarioFiles.in(List.of(folder, folder.resolve("old.yaml")));

    assertThat(found.scenarios())
        .map(file -> folder.relativize(file).toString())
        .containsExactly("bad-inputs.yml", "broken.yaml", "old.yaml", "scenarios/typo.yaml");
    assertThat(found.others())
        .map(file -> folder.relativize(file).toString())
        .containsExactly("chart/pod.yaml", "prod.yaml");
    assertThatThrownBy(() -> runner.runAll(folder.resolve("chart")))
        .hasMessageContaining("no scenario");
  }
}
