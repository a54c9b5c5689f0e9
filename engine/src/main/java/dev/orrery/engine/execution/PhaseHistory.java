package dev.orrery.engine.execution;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.workflow.PhaseResult;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** An execution's phases as its workflow gave them. Each result is read when it is asked for. */
final class PhaseHistory extends AbstractList<PhaseResult> {
  private final Execution execution;
  private final ContentStore contents;
  private final InstanceStates states;

  /** Where each was first journaled. */
  private final int[] firsts;

  private final Map<Integer, PhaseResult> read = new ConcurrentHashMap<>();

  PhaseHistory(Execution execution, ContentStore contents, InstanceStates states) {
    this.execution = execution;
    this.contents = contents;
    this.states = states;
    List<PlannedPhase> phases = execution.phases();
    firsts = IntStream.range(0, phases.size()).filter(at -> !phases.get(at).continues()).toArray();
  }

  private PhaseHistory(PhaseHistory whole, int first, List<PhaseResult> results) {
    execution = whole.execution;
    contents = whole.contents;
    states = whole.states;
    firsts = Arrays.copyOfRange(whole.firsts, first, first + results.size());
    for (int phase = 0; phase < results.size(); phase++) {
      read.put(phase, results.get(phase));
    }
  }

  /** Some phases in a row, with these results, as if there were no others. */
  PhaseHistory part(int first, List<PhaseResult> results) {
    return new PhaseHistory(this, first, results);
  }

  @Override
  public int size() {
    return firsts.length;
  }

  @Override
  public PhaseResult get(int phase) {
    return read.computeIfAbsent(phase, index -> recordOf(index).result());
  }

  Optional<PhaseRecord> last() {
    return isEmpty() ? Optional.empty() : Optional.of(recordOf(size() - 1));
  }

  private PhaseRecord recordOf(int phase) {
    return new PhaseRecord(execution, firsts[phase], contents, states);
  }

  Layout layoutBefore(int phase) {
    return contents.layout(execution.topologyBefore(firsts[phase]));
  }

  /** The phase's index in the journal, where each resume counts as one more. */
  int journaledAt(int phase) {
    return firsts[phase];
  }

  Execution execution() {
    return execution;
  }
}
