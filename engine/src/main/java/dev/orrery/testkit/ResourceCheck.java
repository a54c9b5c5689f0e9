package dev.orrery.testkit;

import dev.orrery.engine.simulation.ResourceLedger;
import dev.orrery.spi.workflow.Workflow;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds each run to a {@link ResourceLedger} of its own. */
final class ResourceCheck {
  static final String NAME = "resources";

  private static final FakeWorld<ResourceLedger> LEDGER =
      FakeWorld.of(ResourceLedger::new, ResourceLedger::copy);
  private static final int MOST_SHOWN = 5;

  private ResourceCheck() {}

  /** Whatever the history and the earlier workflows have made exists when each run begins. */
  static void begin(RunState prepared, SimulationSetup setup) {
    Set<String> added = setup.workflows.stream().map(Workflow::name).collect(Collectors.toSet());
    prepared.worlds.get(LEDGER).begin(prepared.storage, added);
  }

  static boolean holdsAt(SimulatedMoment moment) {
    return none(moment.world(LEDGER).afterWrites(moment.storage()));
  }

  static boolean holdsAfter(SimulatedRun run) {
    return none(run.world(LEDGER).afterExecutions(run.storage()));
  }

  private static boolean none(List<String> problems) {
    if (problems.isEmpty()) {
      return true;
    }
    int others = problems.size() - MOST_SHOWN;
    throw new AssertionError(
        problems.stream()
            .limit(MOST_SHOWN)
            .collect(Collectors.joining("; ", "", others > 0 ? "; and " + others + " more" : "")));
  }
}
