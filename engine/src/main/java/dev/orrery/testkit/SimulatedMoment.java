package dev.orrery.testkit;

import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.simulation.MemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A simulated deployment just after a journal write or an attempt's work. It is valid only while it
 * is being checked.
 */
public final class SimulatedMoment {
  private final RunState run;
  private final InvariantChecker journal;
  private final Duration elapsed;

  SimulatedMoment(RunState run, InvariantChecker journal, Duration elapsed) {
    this.run = run;
    this.journal = journal;
    this.elapsed = elapsed;
  }

  /** The number of the latest write, from 1, as {@link Simulation#crashAfterWrite} counts. */
  public int write() {
    return run.writes;
  }

  /** The virtual time since the execution was asked for. */
  public Duration elapsed() {
    return elapsed;
  }

  public List<NodeInstanceInfo> instances() {
    return journal.replay().instancesIn(layout());
  }

  /** The run is refused at its end if the deployment never had this node. */
  public List<NodeInstanceInfo> instancesOf(String nodeId) {
    Layout layout = layout();
    return membersOf(nodeId, layout).stream()
        .map(each -> journal.replay().infoOf(layout, each, UnaryOperator.identity()))
        .toList();
  }

  /** How many of the node's instances are in this state. */
  public int count(String nodeId, InstanceState state) {
    DeploymentReplay replay = journal.replay();
    return (int)
        membersOf(nodeId, layout()).stream()
            .filter(each -> replay.instance(each.id()).state() == state)
            .count();
  }

  /**
   * How many of the node's instances are in service: they are {@code started}, and their {@code
   * stop} has not begun since their last successful {@code start}.
   */
  public int inService(String nodeId) {
    Set<String> stopped = run.stopped.in(run.storage, journal.replay().info().id());
    return (int)
        membersOf(nodeId, layout()).stream()
            .map(NodeInstance::id)
            .filter(id -> journal.replay().instance(id).state() == InstanceState.STARTED)
            .filter(id -> !stopped.contains(id))
            .count();
  }

  public <W> W world(FakeWorld<W> world) {
    return run.worlds.get(world);
  }

  MemoryStorage storage() {
    return run.storage;
  }

  private List<NodeInstance> membersOf(String nodeId, Layout layout) {
    if (layout.plan().nodes().containsKey(nodeId)) {
      return layout.instancesOf(nodeId);
    }
    // An update may yet add it.
    run.missedNodes.add(nodeId);
    return List.of();
  }

  private Layout layout() {
    return journal.layouts().findFirst().orElseThrow();
  }
}
