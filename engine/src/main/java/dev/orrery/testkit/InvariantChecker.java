package dev.orrery.testkit;

import dev.orrery.api.Digest;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows one deployment's journal as it is written, and notes where the engine breaks a promise.
 */
final class InvariantChecker {
  /** What the journal says of one step's attempts. */
  static final class StepCounts {
    int started;
    Optional<AttemptId> open = Optional.empty();
    int rescheduled;
    int injectedFaults;

    boolean succeeded;

    private StepCounts copy() {
      StepCounts copy = new StepCounts();
      copy.started = started;
      copy.open = open;
      copy.rescheduled = rescheduled;
      copy.injectedFaults = injectedFaults;
      copy.succeeded = succeeded;
      return copy;
    }
  }

  /**
   * An attempt's start and end, as positions in the journal.
   *
   * @param topology the deployment's at that time
   */
  record Span(AttemptId attempt, OperationRef operation, Digest topology, long from, long to) {}

  private final MemoryStorage storage;
  private final ContentStore contents;
  private final Deque<Digest> topologies = new ArrayDeque<>();
  private final boolean checkingReplay;
  private final DeploymentReplay replay;
  private final Map<String, Instance> live = new HashMap<>();
  private final Map<String, StepCounts> countsByStep = new HashMap<>();
  private final Map<AttemptId, Span> spans = new LinkedHashMap<>();
  private final Set<AttemptId> called = new HashSet<>();
  private final Deque<Deployment> unseenDeployments = new ArrayDeque<>();
  private final List<String> violations = new ArrayList<>();
  private final List<Span> newSuccesses = new ArrayList<>();
  private final String key;
  private final int firstRow;
  private int read;

  /** The rows before the one with this index are only where the run starts from. */
  InvariantChecker(MemoryStorage storage, String key, int firstRow, boolean checkingReplay) {
    this.key = key;
    this.firstRow = firstRow;
    this.storage = storage;
    this.contents = new ContentStore(storage.blobs());
    this.checkingReplay = checkingReplay;
    this.replay = storage.startOf(key).replay();
    replay.deployment().revision().map(Revision::topology).ifPresent(topologies::add);
  }

  /** A copy that goes on reading a fork of the other's store. */
  InvariantChecker(InvariantChecker other, MemoryStorage forked) {
    key = other.key;
    firstRow = other.firstRow;
    storage = forked;
    contents = new ContentStore(forked.blobs());
    checkingReplay = other.checkingReplay;
    replay = other.replay.copy();
    read = other.read;
    topologies.addAll(other.topologies);
    live.putAll(other.live);
    other.countsByStep.forEach((step, counts) -> countsByStep.put(step, counts.copy()));
    spans.putAll(other.spans);
    called.addAll(other.called);
    unseenDeployments.addAll(other.unseenDeployments);
    violations.addAll(other.violations);
    newSuccesses.addAll(other.newSuccesses);
  }

  private void catchUp() {
    for (List<JournalRow> rows = storage.rows(); read < rows.size(); read++) {
      if (!rows.get(read).stream().startsWith(key)) {
        continue;
      }
      JournalEntry entry = storage.entryOf(rows.get(read));
      replay.apply(entry);
      if (entry instanceof JournalEntry.OfInstance own) {
        count(own.event(), own.row().position());
        if (read < firstRow) {
          spans.clear();
          newSuccesses.clear();
        }
      } else {
        unseenDeployments.add(replay.deployment());
        Optional<Digest> topology = replay.deployment().revision().map(Revision::topology);
        topology.filter(it -> !it.equals(topologies.peekFirst())).ifPresent(topologies::addFirst);
      }
    }
  }

  private void count(InstanceEvent event, long position) {
    if (event instanceof InstanceEvent.OperationStarted started) {
      StepCounts counts = countsOf(started.step());
      counts.started++;
      counts.open = Optional.of(started.attempt());
      AttemptId id = started.attempt();
      spans.put(
          id, new Span(id, started.operation(), topologies.getFirst(), position, Long.MAX_VALUE));
    } else if (event instanceof InstanceEvent.Ending ending) {
      StepCounts counts = countsOf(ending.step());
      counts.open = Optional.empty();
      Span span =
          spans.computeIfPresent(
              ending.attempt(),
              (id, open) -> new Span(id, open.operation(), open.topology(), open.from(), position));
      if (ending instanceof InstanceEvent.OperationSucceeded && span != null) {
        counts.succeeded = true;
        newSuccesses.add(span);
      } else if (ending instanceof InstanceEvent.OperationRescheduled retry) {
        boolean injected = retry.message().equals(ScriptedOperations.INJECTED_FAULT);
        counts.injectedFaults += injected ? 1 : 0;
        counts.rescheduled += injected ? 0 : 1;
      }
    }
  }

  private StepCounts countsOf(StepId step) {
    String executionId = replay.deployment().latest().orElseThrow().id();
    return countsByStep.computeIfAbsent(step.idempotencyKey(executionId), any -> new StepCounts());
  }

  /** Notes that a plugin is being called, and says what has become of its step so far. */
  StepCounts called(OperationInvocation call) {
    catchUp();
    StepCounts counts =
        countsByStep.computeIfAbsent(call.idempotencyKey(), any -> new StepCounts());
    if (counts.succeeded) {
      violations.add(call.resolved().ref() + " ran again after its success was recorded");
    } else if (counts.open.isEmpty() || !called.add(counts.open.get())) {
      violations.add(call.resolved().ref() + " ran before its start was journaled");
    }
    return counts;
  }

  /** The attempts whose successes were stored since this was last asked. */
  List<Span> newSuccesses() {
    catchUp();
    List<Span> taken = List.copyOf(newSuccesses);
    newSuccesses.clear();
    return taken;
  }

  void instance(String id, Instance state) {
    live.put(id, state);
    catchUp();
    if (checkingReplay && !state.equals(replay.instance(id))) {
      violations.add("at position %d, %s differs from its replay".formatted(read, id));
    }
  }

  void deployment(Deployment state) {
    catchUp();
    // States that a crash kept from ever being live are passed over.
    while (!unseenDeployments.isEmpty()) {
      if (unseenDeployments.removeFirst().equals(state)) {
        return;
      }
    }
    violations.add("at position %d, the deployment differs from its replay".formatted(read));
  }

  /** Checks what the engine lists, which it has from a snapshot. */
  void listed(List<NodeInstanceInfo> instances, Layout layout) {
    if (!instances.equals(
        replay()
            .instancesIn(
                layout, FunctionEnvironment.ofSimulated(storage).factsOf(replay())::decrypt))) {
      violations.add(
          "at position %d, the listed instances differ from their replay".formatted(read));
    }
  }

  /**
   * Every layout that the deployment has had, the latest first. Each is read when it is reached.
   */
  Stream<Layout> layouts() {
    catchUp();
    return List.copyOf(topologies).stream().map(contents::layout);
  }

  /** Whether the selector names the attempt's operation, by the instances of its time. */
  boolean names(OperationSelector selector, Span span) {
    return selector.matches(span.operation(), contents.layout(span.topology()));
  }

  DeploymentReplay replay() {
    catchUp();
    return replay;
  }

  /** The state that the instance's actor last had; none if no actor was ever started for it. */
  Optional<Instance> live(String instanceId) {
    return Optional.ofNullable(live.get(instanceId));
  }

  /** Whether the attempt got as far as its plugin. A crash may come between its start and that. */
  boolean wasCalled(Span span) {
    return called.contains(span.attempt());
  }

  /** In the order in which the attempts started. */
  List<Span> spans() {
    catchUp();
    return List.copyOf(spans.values());
  }

  List<String> violations() {
    return List.copyOf(violations);
  }

  /** Why the history does not verify, if it does not. */
  Optional<String> fault() {
    Audit history = JournalAudit.of(storage.history(), storage.blobs(), replay().info().id());
    return history.verify(Optional.empty()).fault().map(Object::toString);
  }
}
