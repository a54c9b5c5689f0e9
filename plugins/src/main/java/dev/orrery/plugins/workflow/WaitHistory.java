package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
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
final class WaitHistory {
  /** A wait, and the index of the phase that it became. */
  record Entry(int phase, JournaledWait asked, Value.Dict reads) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Set<Integer> repeated = new HashSet<>();
  private final List<Integer> passed = new ArrayList<>();

  WaitHistory(List<PhaseResult> phases) {
    for (int index = 0; index < phases.size(); index++) {
      CtxArguments memo = memoOf(phases.get(index));
      if (memo.optional("keep").isPresent()) {
        entries.subList(memo.integer("keep"), entries.size()).clear();
        if (memo.optional("repeat_failure").isPresent()) {
          repeated.add(memo.integer("repeat_failure"));
        }
      } else {
        entries.add(
            new Entry(index, JournaledWait.fromValue(memo.dict("asked")), memo.dict("read")));
      }
    }
  }

  /** The memo of a phase that the script waits for. */
  static Value memo(JournaledWait asked, Value.Dict reads, Value notes, int resumes) {
    return Value.Dict.EMPTY
        .with("asked", asked.toValue())
        .with("read", reads)
        .with("notes", notes)
        .with("resumes", Value.of(resumes));
  }

  /**
   * The memo that takes the script back, with only its first waits kept.
   *
   * @param failure the number of the failure there, if its tasks are to run again
   */
  static Value memoOfReturn(Optional<Value> failure, int keep, int resumes) {
    Value.Dict memo =
        Value.Dict.EMPTY.with("keep", Value.of(keep)).with("resumes", Value.of(resumes));
    return failure.map(number -> memo.with("repeat_failure", number)).orElse(memo);
  }

  static Value.Dict readsIn(PhaseResult phase) {
    return memoOf(phase).dict("read");
  }

  static CtxArguments notesIn(PhaseResult phase) {
    return new CtxArguments(memoOf(phase).dict("notes"));
  }

  /** How often the execution had been resumed when this phase began. */
  static int resumesBefore(PhaseResult phase) {
    return memoOf(phase).integer("resumes");
  }

  private static CtxArguments memoOf(PhaseResult phase) {
    return new CtxArguments((Value.Dict) phase.memo());
  }

  /** How many waits are over. */
  int position() {
    return passed.size();
  }

  boolean hasMore() {
    return position() < entries.size();
  }

  boolean isAtLast() {
    return position() + 1 == entries.size();
  }

  Optional<Entry> upcoming() {
    return hasMore() ? Optional.of(entries.get(position())) : Optional.empty();
  }

  Optional<Value.Dict> upcomingReads() {
    return upcoming().map(Entry::reads);
  }

  boolean isUpcoming(ScriptWait wait) {
    return upcoming().filter(it -> it.asked().equals(JournaledWait.of(wait.lines()))).isPresent();
  }

  void pass(int phase) {
    passed.add(phase);
  }

  /** The phase of the wait that followed this many, if that wait is over. */
  Optional<Integer> phaseAfter(int waits) {
    return waits < position() ? Optional.of(passed.get(waits)) : Optional.empty();
  }

  /** Whether the failure with this number is one whose tasks a resume runs again. */
  boolean repeats(int failure) {
    return repeated.contains(failure);
  }
}
