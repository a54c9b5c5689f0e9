package dev.orrery.testkit;

import dev.orrery.api.PluginInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.engine.execution.WorkflowSleep;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.ScriptHost;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiFunction;

/** The workflows that are scripts, over all the runs of one simulation. */
final class ScriptWorkflows implements AutoCloseable {
  static final String STORED_CODE =
      "which runs on this machine only with --run-stored-scripts, or withStoredScripts() in the test kit";

  private final ProvidedScripts scripts;
  private final Optional<String> obstacle;
  private final List<PluginInfo> installed;
  private Optional<Refusal> givenUp = Optional.empty();

  ScriptWorkflows(SimulationSetup setup) {
    scripts = new ProvidedScripts(setup.config);
    obstacle = obstacleIn(setup);
    installed = setup.installed;
  }

  /** Why no script may run, if none may. */
  private static Optional<String> obstacleIn(SimulationSetup setup) {
    if (!setup.runsScripts) {
      return Optional.of("a script, and a dry run calls no script; a simulation runs it");
    }
    return setup.hasCopy() && !setup.storedScripts
        ? Optional.of("a script in a simulation of stored deployments, " + STORED_CODE)
        : Optional.empty();
  }

  /** Finds them by plugin and task for one engine, which shares no process with another. */
  BiFunction<String, String, Optional<Workflow>> on(EventLoop loop, long seed) {
    ScriptHost host = new Host(loop, new SplittableRandom(~seed));
    Map<List<String>, Optional<Workflow>> made = new HashMap<>();
    return (plugin, task) ->
        made.computeIfAbsent(
            List.of(plugin, task), any -> scripts.workflow(plugin, task, host).map(Checked::new));
  }

  /** A script that could not be run says nothing about its workflow, so the simulation ends. */
  void requireNoneGivenUp() {
    if (givenUp.isPresent()) {
      throw givenUp.get();
    }
  }

  /** Why it is not known which code the deployment has for a workflow, if it is not. */
  static Optional<String> ambiguity(List<PluginInfo> installed, WorkflowContext context) {
    Plan plan = context.planOf(context.blueprint());
    return Optional.ofNullable(plan.workflows().get(context.workflowId()))
        .map(WorkflowDefinition::plugin)
        .filter(plugin -> InstalledPlugins.fitting(installed, plan, plugin).size() > 1)
        .filter(plugin -> context.codeOf(plugin).flatMap(PluginCode::version).isPresent())
        .map(
            plugin ->
                ("the workflow '%s' is a function of the plugin '%s', several installed versions of which fit the"
                        + " blueprint, and a copy cannot tell which one the deployment keeps")
                    .formatted(context.workflowId(), plugin));
  }

  @Override
  public void close() {
    scripts.close();
  }

  private final class Host implements ScriptHost {
    private final EventLoop loop;
    private final SplittableRandom seeds;

    Host(EventLoop loop, SplittableRandom seeds) {
      this.loop = loop;
      this.seeds = seeds;
    }

    @Override
    public Instant now() {
      return loop.instant();
    }

    @Override
    public long newSeed() {
      return seeds.nextLong() + now().toEpochMilli();
    }

    @Override
    public void sleepUntil(Instant time) {
      if (now().isBefore(time)) {
        throw new WorkflowSleep(Duration.between(now(), time));
      }
    }

    @Override
    public Refusal giveUp(String why) {
      givenUp = givenUp.or(() -> Optional.of(Refusal.invalid(why)));
      return givenUp.orElseThrow();
    }
  }

  private final class Checked implements Workflow {
    private final Workflow script;

    Checked(Workflow script) {
      this.script = script;
    }

    @Override
    public String name() {
      return script.name();
    }

    @Override
    public void check(WorkflowContext context) {
      if (obstacle.isPresent()) {
        throw Refusal.unsupported(
            "the workflow '%s' is %s".formatted(context.workflowId(), obstacle.get()));
      }
      Optional<String> ambiguity = ambiguity(installed, context);
      if (ambiguity.isPresent()) {
        throw Refusal.unsupported(ambiguity.get());
      }
      try {
        script.check(context);
      } catch (Refusal e) {
        throw installed.isEmpty()
            ? new Refusal(
                e.reason(),
                e.getMessage()
                    + " in the simulation, which has installed plugins only when it copies a stored deployment",
                e)
            : e;
      }
    }

    /** An execution that was copied in the middle is carried on with no check. */
    @Override
    public Next next(WorkflowContext context) {
      requireNoneGivenUp();
      if (obstacle.isPresent()) {
        check(context);
      }
      return script.next(context);
    }

    @Override
    public boolean isPure() {
      return false;
    }

    @Override
    public void cancelled(WorkflowContext context) {
      script.cancelled(context);
    }

    @Override
    public void release(String executionId) {
      script.release(executionId);
    }
  }
}
