package dev.orrery.testkit;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.spi.workflow.Departure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Whether a workflow's code would carry one recorded execution on.
 *
 * @param departure also present if one was seen that may be none, as {@code reason} then says
 * @param failsResume whether the engine would fail the execution there. If not, it would go on from
 *     the recorded phases without noticing
 * @param reason why it cannot be judged
 */
public record ReplayResult(
    ExecutionInfo execution,
    Verdict verdict,
    Optional<Departure> departure,
    boolean failsResume,
    Optional<String> reason) {
  /** What a replay has shown. */
  public enum Verdict {
    CARRIES_ON,
    DEPARTS,
    UNKNOWN;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A line for the verdict, and one for each detail. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    String outcome =
        switch (verdict) {
          case CARRIES_ON -> "carries on";
          case DEPARTS -> "departs at phase " + departure.orElseThrow().phase();
          case UNKNOWN -> "cannot be judged: " + reason.orElseThrow();
        };
    lines.add(
        "%s %s (%s): %s"
            .formatted(
                execution.workflowId(), execution.id(), execution.status().label(), outcome));
    departure.ifPresent(
        at -> {
          if (verdict == Verdict.UNKNOWN) {
            lines.add("  it seems to depart at phase " + at.phase());
          }
          lines.add("  recorded: " + at.recorded());
          lines.add("  now asks: " + at.asked());
        });
    if (verdict == Verdict.DEPARTS) {
      lines.add(
          failsResume
              ? "  With this code, the engine would fail such an execution when it carries it on."
              : "  The engine would not notice: it keeps the recorded phases, and asks this code for the next.");
    }
    return lines;
  }
}
