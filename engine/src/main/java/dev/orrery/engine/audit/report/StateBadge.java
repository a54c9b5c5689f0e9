package dev.orrery.engine.audit.report;

import static j2html.TagCreator.span;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.audit.Attempt;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A state as a colour, a sign and a word, so that it also reads in grey.
 *
 * @param tone the style sheet's class for the colour
 */
record StateBadge(String tone, String sign, String word) {
  /** A badge for each state among the items, with how many are in it. */
  static <T, S extends Enum<S>> List<StateBadge> counting(
      List<T> items, Function<T, S> state, Function<S, StateBadge> badge) {
    Map<S, Long> counts = new TreeMap<>();
    items.forEach(item -> counts.merge(state.apply(item), 1L, Long::sum));
    return counts.entrySet().stream()
        .map(each -> badge.apply(each.getKey()).times(each.getValue()))
        .toList();
  }

  static StateBadge of(InstanceState state) {
    return switch (state) {
      case STARTED -> new StateBadge("good", "●", state.label());
      case CREATED, CONFIGURED, STOPPED -> new StateBadge("busy", "■", state.label());
      case UNINITIALIZED, DELETED -> new StateBadge("idle", "○", state.label());
      case INITIALIZING, CREATING, CONFIGURING, STARTING, STOPPING, DELETING ->
          new StateBadge("warn", "◐", state.label());
    };
  }

  static StateBadge of(ExecutionStatus status) {
    return switch (status) {
      case TERMINATED -> new StateBadge("good", "✓", "succeeded");
      case FAILED -> new StateBadge("bad", "✕", "failed");
      case CANCELLED -> new StateBadge("warn", "■", "cancelled");
      case STARTED -> new StateBadge("busy", "▸", "unfinished");
      case QUEUED -> new StateBadge("busy", "…", "queued");
      case CANCELLING, FORCE_CANCELLING, KILL_CANCELLING ->
          new StateBadge("warn", "▸", "cancelling");
    };
  }

  static StateBadge of(Attempt.Ending ending) {
    return switch (ending) {
      case SUCCEEDED -> new StateBadge("good", "✓", "succeeded");
      case FAILED -> new StateBadge("bad", "✕", "failed");
      case RESCHEDULED -> new StateBadge("warn", "↻", "rescheduled");
      case ABANDONED -> new StateBadge("cut", "↯", "interrupted");
      case DISCARDED -> new StateBadge("idle", "≠", "discarded");
      case OPEN -> new StateBadge("busy", "▸", "no outcome yet");
    };
  }

  private StateBadge times(long count) {
    return new StateBadge(tone, sign, ReportText.number(count) + " " + word);
  }

  String text() {
    return sign + " " + word;
  }

  DomContent html() {
    return span(text()).withClasses("badge", tone);
  }
}
