package dev.orrery.testkit;

import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.spi.storage.JournalRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.UUID;

/** All of a run that outlives a crash of its engine. A copy can be carried on by another engine. */
final class RunState {
  final MemoryStorage storage;
  final InvariantCheckers checkers;
  final Worlds worlds;
  final FaultInjector faults;
  final Instant began;
  final StoppedInstances stopped = new StoppedInstances();

  /** The nodes that an invariant asked for when the deployment had none of that name. */
  final Set<String> missedNodes = new TreeSet<>();

  /** The executions that the operator has started, the simulated one first. */
  final List<String> started = new ArrayList<>();

  /** How many executions the deployment had before the one that is being started. */
  OptionalInt executionsBefore = OptionalInt.empty();

  Optional<Check.Failure> failure = Optional.empty();
  HistoryUse historyUse = HistoryUse.NONE;
  Instant now;
  int step;
  int writes;
  int crashes;
  int executionIds;
  boolean resumable;
  boolean plain;

  RunState(MemoryStorage storage, Worlds worlds, SimulationSetup setup) {
    this(
        storage,
        new InvariantCheckers(storage, setup.checkingReplay),
        worlds,
        new FaultInjector(setup.seed, setup.hasRandomFaults(), setup.faults()),
        lastTimeIn(storage.rows()));
    plain = setup.isPlain();
    executionIds = storage.catalog().executions().size();
  }

  private RunState(
      MemoryStorage storage,
      InvariantCheckers checkers,
      Worlds worlds,
      FaultInjector faults,
      Instant began) {
    this.storage = storage;
    this.checkers = checkers;
    this.worlds = worlds;
    this.faults = faults;
    this.began = began;
    this.now = began;
  }

  private static Instant lastTimeIn(List<JournalRow> rows) {
    return rows.isEmpty() ? EventLoop.EPOCH : JournalEntry.read(rows.get(rows.size() - 1)).time();
  }

  /** What the next engine finds if this one dies at that time. */
  RunState afterCrashAt(Instant time) {
    MemoryStorage forked = storage.fork();
    RunState copy =
        new RunState(forked, checkers.fork(forked), worlds.copy(), faults.copy(), began);
    copy.missedNodes.addAll(missedNodes);
    copy.started.addAll(started);

    copy.executionsBefore = executionsBefore;
    copy.failure = failure;
    copy.historyUse = historyUse;
    copy.now = time;
    copy.step = step;
    copy.writes = writes;
    copy.crashes = crashes + 1;
    copy.executionIds = executionIds;
    copy.resumable = resumable;
    copy.plain = plain;
    return copy;
  }

  /** The seed of this engine's interleaving. It depends on nothing that a crash loses. */
  long seedAfter(long first) {
    return crashes == 0 ? first : new SplittableRandom(first).nextLong() + writes;
  }

  String nextExecutionId() {
    return new UUID(0, ++executionIds).toString();
  }
}
