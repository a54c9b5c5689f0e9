package dev.orrery.testkit;

import static dev.orrery.api.InstanceState.DELETED;
import static dev.orrery.api.InstanceState.STARTED;
import static dev.orrery.api.InstanceState.UNINITIALIZED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.UninstallSteps;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import dev.orrery.testkit.junit.SimulatorExtension;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ready check that no resource is created twice, destroyed unasked, or forgotten. */
@ExtendWith(SimulatorExtension.class)
class ResourceCheckTest {
  static final Path FARM = Path.of("src/test/resources/simulation/farm.yaml");
  private static final Step CREATE = Step.run(StepCollector.LIFECYCLE + "create");
  private static final Step.RunOperation DELETE = Step.run(UninstallSteps.DELETE);

  private record OnePhase(String name, Function<WorkflowContext, Next> phase) implements Workflow {
    @Override
    public Next next(WorkflowContext context) {
      return context.earlier().isEmpty() ? phase.apply(context) : Next.success();
    }
  }

  private final Simulator simulator;
  private final Simulation farm;

  ResourceCheckTest(Simulator simulator) {
    this.simulator = simulator;
    farm = Simulation.of(FARM).using(simulator).retries(1, Duration.ZERO).checkingResources();
  }

  static Arguments given(String json) {
    return Arguments.of((Value.Dict) ValueJson.parse(json.replace('\'', '"')));
  }

  private static Workflow doing(String node, Step... steps) {
    return new OnePhase(
        "own",
        context -> {
          Schedule.Builder schedule = Schedule.builder();
          schedule.add(context.layout().instancesOf(node).get(0).id(), List.of(steps));
          return Next.phase("own", schedule.build());
        });
  }

  private SimulatedRun afterInstall(Workflow workflow) {
    return farm.after("install").workflow(workflow).execute(workflow.name());
  }

  private static String problemOf(Runnable simulation) {
    return assertThrows(SimulationFailure.class, simulation::run).problem();
  }

  @Test
  void aSecondCreateIsFoundAlsoWhereNoDeleteIsMapped() {
    assertThat(problemOf(() -> afterInstall(doing("vm", CREATE))))
        .startsWith("created twice: create ran on vm_");
    assertThat(problemOf(() -> afterInstall(doing("record", CREATE)))).contains("created twice");
    assertThat(problemOf(() -> afterInstall(doing("app", Step.set(UNINITIALIZED), CREATE))))
        .contains("created twice");
  }

  @Test
  void anInstanceThatIsResetOrDroppedIsForgotten() {
    assertThat(problemOf(() -> afterInstall(doing("app", Step.set(UNINITIALIZED)))))
        .matches("forgotten: app_\\w+ is uninitialized, and no delete has removed its resource");
    assertThat(problemOf(() -> afterInstall(doing("daemon", Step.set(DELETED)))))
        .contains("is deleted, and no stop has");
    assertThat(problemOf(() -> afterInstall(new OnePhase("own", ResourceCheckTest::dropApp))))
        .matches("forgotten: app_\\w+ was removed from the deployment, .*");
  }

  @Test
  void whatWasRestartedMustBeStoppedAgainBeforeItGoes() {
    Simulation restarted =
        Simulation.of(Path.of("../examples/shop/blueprint.yaml"))
            .using(simulator)
            .checkingResources()
            .after("install")
            .after("restart");

    assertThat(problemOf(() -> restarted.workflow(doing("web", Step.set(DELETED))).execute("own")))
        .contains("is deleted, and no stop has");
  }

  private static Next dropApp(WorkflowContext context) {
    Topology all = context.layout().topology();
    List<NodeInstance> rest =
        all.instances().stream().filter(each -> !each.nodeId().equals("app")).toList();
    return Next.phase("drop", Schedule.builder().build())
        .changingTo(new Topology(all.plan(), all.inputs(), rest, all.scaled()));
  }

  @Test
  void aResourceThatGoesWhileItsInstanceStaysWasNotAskedFor() {
    assertThat(problemOf(() -> afterInstall(doing("app", DELETE))))
        .matches("destroyed unasked: app_\\w+ is started, and its resource was deleted");
    assertThat(
            problemOf(
                () -> farm.after("install").execute("uninstall", given("{'node_ids': ['vm']}"))))
        .contains("went with its container vm_");
  }

  @Test
  void aWorkflowMayReplaceAResourceOrGiveItUp() {
    Step ignored = DELETE.withOnFailure(Step.OnFailure.IGNORE);
    Simulation failing = farm.on("app", "delete", Script.fail()).after("install");

    assertThat(afterInstall(doing("app", DELETE, CREATE)).execution().error()).isEmpty();
    assertThat(
            afterInstall(doing("app", Step.set(DELETED), DELETE, CREATE, Step.set(STARTED)))
                .execution()
                .error())
        .isEmpty();
    assertThat(
            failing
                .workflow(doing("app", ignored, Step.set(DELETED)))
                .execute("own")
                .execution()
                .error())
        .isEmpty();
    assertThat(failing.execute("reinstall", given("{'ignore_failure': true}")).execution().error())
        .isEmpty();
  }

  @Test
  void aCopyHasTheResourcesThatItsHistoryMade() {
    Simulation copy =
        Simulation.rehearsing(farm.execute("install").audit()).using(simulator).checkingResources();

    assertThat(copy.explore("reinstall", 3).deviations()).isEmpty();
    assertThat(problemOf(() -> copy.workflow(doing("vm", CREATE)).execute("own")))
        .contains("created twice");
  }

  @Test
  void whatWentWrongEarlierIsNotHeldAgainstTheWorkflow() {
    Simulation reset = farm.workflow(doing("app", Step.set(UNINITIALIZED)));

    assertThat(reset.after("install").after("own").execute("install").attempts("app", "create"))
        .hasSize(1);
  }

  @Test
  void aCreateThatRunsAgainTakesOverUnlessItIsDeclaredUnsafe() {
    Simulation flaky = farm.on("vm", "create", Script.failTimes(1));
    Simulation unsafe = farm.unsafeToRepeat("vm", "create");

    assertThat(flaky.crashDuring("app", "create").execute("install").execution().error()).isEmpty();
    assertThat(problemOf(() -> flaky.unsafeToRepeat("vm", "create").execute("install")))
        .endsWith("is not safe to repeat, and ran again after it failed");
    assertThat(assertThrows(SimulationFailure.class, () -> unsafe.sweep("install")).faults())
        .containsExactly("crash during attempt 1 of vm#1.create");
    assertThat(unsafe.after("install").execute("reinstall").execution().error()).isEmpty();
    assertThatThrownBy(() -> farm.unsafeToRepeat("vm", "craete").execute("install"))
        .hasMessageContaining("names no mapped operation");
  }
}
