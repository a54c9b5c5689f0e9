package dev.orrery.testkit;

import dev.orrery.api.Side;
import dev.orrery.api.audit.Attempt;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * What some runs of one deployment reached, and what they did not. An operation is named for all
 * the instances of its node, as in {@code web.start}.
 */
public final class Coverage {
  public static final Coverage NONE = new Coverage();

  private final Set<String> mapped = new TreeSet<>();
  private final Set<String> ran = new HashSet<>();
  private final Set<String> failed = new HashSet<>();
  private final Set<String> failurePaths = new TreeSet<>();
  private final Set<String> taken = new HashSet<>();

  private Coverage() {}

  /** Of the run's own execution. */
  public static Coverage of(SimulatedRun run) {
    Coverage coverage = new Coverage();
    run.ownLayouts()
        .forEach(layout -> layout.plan().nodes().values().forEach(coverage::noteMapped));
    Map<String, String> nodes = run.audit().nodesByInstance();
    for (Attempt attempt : run.timeline().attempts()) {
      String label = OperationSelector.label(attempt.operation(), id -> nodes.getOrDefault(id, id));
      coverage.ran.add(label);
      if (attempt.ending() == Attempt.Ending.FAILED) {
        coverage.failed.add(label);
      }
    }
    coverage.noteFailurePaths(run, id -> nodes.getOrDefault(id, id));
    return coverage;
  }

  /** A node's id stands in for its instances', so that a node with none counts too. */
  private void noteMapped(Node node) {
    List<Step.RunOperation> steps = new ArrayList<>();
    node.operations().keySet().forEach(name -> steps.add(Step.run(name)));
    for (Relationship relationship : node.relationships()) {
      Link link = new Link(0, relationship.targetId());
      relationship
          .sourceOperations()
          .keySet()
          .forEach(name -> steps.add(Step.run(name, link, Side.SOURCE)));
      relationship
          .targetOperations()
          .keySet()
          .forEach(name -> steps.add(Step.run(name, link, Side.TARGET)));
    }
    steps.forEach(step -> mapped.add(OperationSelector.label(step.on(node.id()), id -> id)));
  }

  private void noteFailurePaths(SimulatedRun run, UnaryOperator<String> nodeOf) {
    Map<List<Integer>, Schedule> schedules = new HashMap<>();
    Set<SegmentId> stopped = new HashSet<>();
    ContentStore contents = run.contents();
    run.audit()
        .rows(
            row -> {
              Object event = JournalEntry.read(row).event();
              if (event instanceof DeploymentEvent.PhaseStarted phase) {
                schedules.put(
                    List.of(phase.execution(), phase.index()),
                    contents.schedule(phase.phase().schedule()));
              } else if (event instanceof InstanceEvent.OperationFailed failure
                  && !failure.ignored()) {
                stopped.add(failure.attempt().segmentId());
              }
            });
    schedules.forEach(
        (phase, schedule) -> {
          for (Segment later : schedule.segments()) {
            for (int earlier : later.afterFailureOf()) {
              String path =
                  "from %s to %s"
                      .formatted(
                          describe(schedule.segments().get(earlier), nodeOf),
                          describe(later, nodeOf));
              failurePaths.add(path);
              if (stopped.contains(new SegmentId(phase.get(0), phase.get(1), earlier))) {
                taken.add(path);
              }
            }
          }
        });
  }

  private static String describe(Segment segment, UnaryOperator<String> nodeOf) {
    List<String> operations =
        segment.steps().stream()
            .filter(Step.RunOperation.class::isInstance)
            .map(step -> ((Step.RunOperation) step).on(segment.instanceId().orElseThrow()))
            .map(operation -> OperationSelector.label(operation, nodeOf))
            .distinct()
            .toList();
    return operations.isEmpty() ? "steps with no operation" : String.join(" + ", operations);
  }

  /** What either reached. */
  public Coverage plus(Coverage other) {
    Coverage sum = new Coverage();
    for (Coverage part : List.of(this, other)) {
      sum.mapped.addAll(part.mapped);
      sum.ran.addAll(part.ran);
      sum.failed.addAll(part.failed);
      sum.failurePaths.addAll(part.failurePaths);
      sum.taken.addAll(part.taken);
    }
    return sum;
  }

  /** Every operation that the deployment's blueprints map. */
  public List<String> operations() {
    return List.copyOf(mapped);
  }

  public List<String> neverRun() {
    return mapped.stream().filter(each -> !ran.contains(each)).toList();
  }

  /** Those that ran, and never failed for good. A failure that a retry mends does not count. */
  public List<String> neverFailed() {
    return mapped.stream().filter(each -> ran.contains(each) && !failed.contains(each)).toList();
  }

  /** The {@linkplain Schedule.Builder#orderOnFailure edges for a failure} that none followed. */
  public List<String> failurePathsNeverTaken() {
    return failurePaths.stream().filter(each -> !taken.contains(each)).toList();
  }
}
