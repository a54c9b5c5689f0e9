package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import java.util.List;
import org.pcollections.TreePVector;

/**
 * What a rehearsal took from its deployment's history. The numbers count attempts by where their
 * durations came from.
 *
 * @param badVerdicts the checks that failed, or found drift, because they last did
 */
public record HistoryUse(
    List<OperationRef> badVerdicts, int timedByHistory, int timedByScript, int timedAsUsual) {
  static final HistoryUse NONE = new HistoryUse(List.of(), 0, 0, 0);

  public HistoryUse {
    badVerdicts = TreePVector.from(badVerdicts);
  }

  HistoryUse with(OperationRef badVerdict) {
    return new HistoryUse(
        TreePVector.from(badVerdicts).plus(badVerdict),
        timedByHistory,
        timedByScript,
        timedAsUsual);
  }

  HistoryUse timed(boolean byScript, boolean byHistory) {
    return new HistoryUse(
        badVerdicts,
        timedByHistory + (!byScript && byHistory ? 1 : 0),
        timedByScript + (byScript ? 1 : 0),
        timedAsUsual + (byScript || byHistory ? 0 : 1));
  }
}
