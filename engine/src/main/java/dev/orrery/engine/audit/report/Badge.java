package dev.orrery.engine.audit.report;

import static j2html.TagCreator.span;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.audit.Attempt;
import j2html.tags.DomContent;

/**
 * A state as a colour, a sign and a word, so that it also reads in grey.
 *
 * @param tone the style sheet's class for the colour
 */
record Badge(String tone, String sign, String word) {
  static Badge of(InstanceState state) {
    return switch (state) {
      case STARTED -> new Badge("good", "●", state.label());
      case CREATED, CONFIGURED, STOPPED -> new Badge("busy", "■", state.label());
      case UNINITIALIZED, DELETED -> new Badge("idle", "○", state.label());
      case INITIALIZING, CREATING, CONFIGURING, STARTING, STOPPING, DELETING ->
          new Badge("warn", "◐", state.label());
    };
  }

  static Badge of(ExecutionStatus status) {
    return switch (status) {
      case TERMINATED -> new Badge("good", "✓", "succeeded");
      case FAILED -> new Badge("bad", "✕", "failed");
      case CANCELLED -> new Badge("warn", "■", "cancelled");
      case STARTED -> new Badge("busy", "▸", "unfinished");
      case QUEUED -> new Badge("busy", "…", "queued");
      case CANCELLING, FORCE_CANCELLING, KILL_CANCELLING -> new Badge("warn", "▸", "cancelling");
    };
  }

  static Badge of(Attempt.Ending ending) {
    return switch (ending) {
      case SUCCEEDED -> new Badge("good", "✓", "succeeded");
      case FAILED -> new Badge("bad", "✕", "failed");
      case RESCHEDULED -> new Badge("warn", "↻", "rescheduled");
      case ABANDONED -> new Badge("cut", "↯", "interrupted");
      case DISCARDED -> new Badge("idle", "≠", "discarded");
      case OPEN -> new Badge("busy", "▸", "no outcome yet");
    };
  }

  Badge times(long count) {
    return new Badge(tone, sign, Words.number(count) + " " + word);
  }

  String text() {
    return sign + " " + word;
  }

  DomContent html() {
    return span(text()).withClasses("badge", tone);
  }
}
