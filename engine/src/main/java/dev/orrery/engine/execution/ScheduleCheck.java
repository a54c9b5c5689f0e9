package dev.orrery.engine.execution;

import dev.orrery.api.Refusal;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/** Finds what would stop a schedule halfway, before any of it runs. */
public record ScheduleCheck(
    FunctionEnvironment functions,
    ContentStore contents,
    InstalledPlugins installed,
    AttemptRunner runner) {
  /** Instances of one node share their operations and the node of their host. */
  private record Kind(
      String nodeId,
      String operation,
      Optional<Integer> relationship,
      Optional<Side> side,
      Optional<PlanRevision> revision) {}

  /**
   * Checks a schedule.
   *
   * @throws Refusal if an operation cannot run
   * @throws IllegalArgumentException if the workflow has made a schedule that means nothing
   */
  public void check(String deploymentId, Layout layout, InstanceStates states, Schedule schedule) {
    if (ReadySegments.hasCycle(schedule)) {
      throw new IllegalArgumentException("its schedule has a cycle");
    }
    new Pass(deploymentId, layout, functions.factsOf(deploymentId, states)).check(schedule);
  }

  boolean lacksPlugin(String deploymentId, Plan plan, String plugin) {
    return runner.lacks(plugin, () -> installed.hasCode(deploymentId, plan, plugin));
  }

  /**
   * A plugin that this engine lacks, and that a schedule needs which was checked when it was made.
   */
  Optional<String> missingPlugin(String deploymentId, Layout layout, Schedule schedule) {
    return firstPlugin(
        contents, layout, schedule, (plan, plugin) -> lacksPlugin(deploymentId, plan, plugin));
  }

  /** The first of the plugins that a schedule uses which passes a test, given with its plan. */
  public static Optional<String> firstPlugin(
      ContentStore contents, Layout layout, Schedule schedule, BiPredicate<Plan, String> test) {
    Set<String> seen = new HashSet<>();
    for (Segment segment : schedule.segments()) {
      for (Step step : segment.steps()) {
        if (step instanceof Step.RunOperation operation) {
          Layout under =
              PlanRevision.of(operation)
                  .map(then -> contents.layout(then.topology()))
                  .orElse(layout);
          String plugin =
              ResolvedOperation.of(under, segment.instanceId().orElseThrow(), operation)
                  .mapping()
                  .plugin();
          if (seen.add(plugin) && test.test(under.plan(), plugin)) {
            return Optional.of(plugin);
          }
        }
      }
    }
    return Optional.empty();
  }

  private final class Pass {
    private final String deploymentId;
    private final Layout layout;
    private final RuntimeFacts facts;
    private final Set<String> secrets = new TreeSet<>();
    private final Set<String> nodesRead = new HashSet<>();
    private final Set<Kind> checked = new HashSet<>();

    Pass(String deploymentId, Layout layout, RuntimeFacts facts) {
      this.deploymentId = deploymentId;
      this.layout = layout;
      this.facts = facts;
    }

    void check(Schedule schedule) {
      for (Segment segment : schedule.segments()) {
        segment
            .instanceId()
            .map(layout::instance)
            .ifPresent(owner -> check(owner, segment.steps()));
      }
      secrets.removeIf(functions::hasSecret);
      if (!secrets.isEmpty()) {
        throw new Refusal(
            Refusal.Code.MISSING_SECRETS,
            "these secrets are needed, and do not exist: " + String.join(", ", secrets));
      }
    }

    /** A plugin that reads one of a node's properties has all of them evaluated. */
    private void noteSecretsOf(ResolvedOperation resolved) {
      secrets.addAll(OutsideReads.secretsIn(resolved.mapping().inputs().values()));
      secrets.addAll(OutsideReads.secretsIn(List.of(Expression.parse(resolved.step().inputs()))));
      Node node = resolved.layout().nodeOf(resolved.layout().instance(resolved.ref().runnerId()));
      if (nodesRead.add(node.id())) {
        secrets.addAll(OutsideReads.secretsIn(node.properties().values()));
      }
    }

    private void check(NodeInstance owner, List<Step> steps) {
      for (Step step : steps) {
        if (step instanceof Step.RunOperation operation) {
          check(owner, List.copyOf(operation.cleanUp()));
          Optional<PlanRevision> revision = PlanRevision.of(operation);
          Layout under = revision.map(then -> contents.layout(then.topology())).orElse(layout);
          Optional<Link> link = operation.along().map(Step.Along::link);
          link.ifPresent(each -> under.instance(each.targetId()));
          Kind kind =
              new Kind(
                  owner.nodeId(),
                  operation.name(),
                  link.map(Link::relationship),
                  operation.along().map(Step.Along::side),
                  revision);
          if (checked.add(kind)) {
            check(ResolvedOperation.of(under, owner.id(), operation), owner.nodeId());
          }
        }
      }
    }

    private void check(ResolvedOperation resolved, String nodeId) {
      noteSecretsOf(resolved);
      Optional<String> refusal;
      try {
        refusal =
            runner.refusal(
                resolved,
                new Evaluator(resolved.layout(), facts),
                () ->
                    installed.hasCode(
                        deploymentId, resolved.layout().plan(), resolved.mapping().plugin()));
      } catch (EvaluationException e) {
        refusal = Optional.of("it is not known where it should: " + e.getMessage());
      }
      if (refusal.isPresent()) {
        throw Refusal.unsupported(
            "the operation %s of the node '%s' cannot run: %s"
                .formatted(resolved.step().name(), nodeId, refusal.get()));
      }
    }
  }
}
