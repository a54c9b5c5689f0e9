package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.Arguments;
import dev.orrery.spi.workflow.PhaseResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the script waited for in earlier runs, read from the memos of the execution's phases, and
 * how far this run has come in it.
 */
final class Transcript {
  /** A wait, and the index of the phase that it became. */
  record Entry(int phase, Asked asked, Value.Dict reads) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Set<Integer> repeated = new HashSet<>();
  private int position;

  Transcript(List<PhaseResult> phases) {
    for (int index = 0; index < phases.size(); index++) {
      Arguments memo = memoOf(phases.get(index));
      if (memo.optional("repeat_failure").isPresent()) {
        entries.subList(memo.integer("keep"), entries.size()).clear();
        repeated.add(memo.integer("repeat_failure"));
      } else {
        entries.add(new Entry(index, Asked.fromValue(memo.dict("asked")), memo.dict("read")));
      }
    }
  }

  /** The memo of a phase that the script waits for. */
  static Value memo(Asked asked, Value.Dict reads, Value notes, int resumes) {
    return Value.Dict.EMPTY
        .with("asked", asked.toValue())
        .with("read", reads)
        .with("notes", notes)
        .with("resumes", Value.of(resumes));
  }

  /** The memo that takes the script back to a failure, with only its first waits kept. */
  static Value memoOfReturn(int failure, int keep, int resumes) {
    return Value.Dict.EMPTY
        .with("repeat_failure", Value.of(failure))
        .with("keep", Value.of(keep))
        .with("resumes", Value.of(resumes));
  }

  static Value.Dict readsIn(PhaseResult phase) {
    return memoOf(phase).dict("read");
  }

  static Arguments notesIn(PhaseResult phase) {
    return new Arguments(memoOf(phase).dict("notes"));
  }

  /** How often the execution had been resumed when this phase began. */
  static int resumesBefore(PhaseResult phase) {
    return memoOf(phase).integer("resumes");
  }

  private static Arguments memoOf(PhaseResult phase) {
    return new Arguments((Value.Dict) phase.memo());
  }

  /** How many waits are over. */
  int position() {
    return position;
  }

  boolean hasMore() {
    return position < entries.size();
  }

  Optional<Entry> upcoming() {
    return hasMore() ? Optional.of(entries.get(position)) : Optional.empty();
  }

  Optional<Value.Dict> upcomingReads() {
    return upcoming().map(Entry::reads);
  }

  void pass() {
    position++;
  }

  /** Whether the failure with this number is one whose tasks a resume runs again. */
  boolean repeats(int failure) {
    return repeated.contains(failure);
  }
}
