package dev.orrery.engine.audit.report;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.audit.AuditEvent;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The executions, numbered from 1 so that the page can refer to them briefly. */
final class ExecutionNumbers {
  private static final int MOST_DRAWN = 20;

  private final List<ExecutionInfo> newestFirst;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<ExecutionInfo> drawn;

  ExecutionNumbers(List<ExecutionInfo> oldestFirst) {
    for (int index = 0; index < oldestFirst.size(); index++) {
      numbers.put(oldestFirst.get(index).id(), index + 1);
    }
    newestFirst = new ArrayList<>(oldestFirst);
    Collections.reverse(newestFirst);
    drawn =
        Stream.concat(failed().stream().limit(MOST_DRAWN / 2), newestFirst.stream())
            .distinct()
            .limit(MOST_DRAWN)
            .sorted(Comparator.comparing(this::numberOf).reversed())
            .toList();
  }

  List<ExecutionInfo> newestFirst() {
    return newestFirst;
  }

  /** Newest first. */
  List<ExecutionInfo> failed() {
    return newestFirst.stream().filter(each -> each.status() == ExecutionStatus.FAILED).toList();
  }

  /** Those that get a timeline, newest first. Each costs a pass over the history. */
  List<ExecutionInfo> drawn() {
    return drawn;
  }

  Optional<ExecutionInfo> of(AuditEvent event) {
    Optional<Integer> found = event.activity().executionId().map(numbers::get);
    return found.map(number -> newestFirst.get(newestFirst.size() - number));
  }

  int numberOf(ExecutionInfo execution) {
    return numbers.getOrDefault(execution.id(), 0);
  }

  String title(ExecutionInfo execution) {
    return ReportText.name(execution.workflowId()) + " #" + numberOf(execution);
  }

  String anchor(ExecutionInfo execution) {
    return "execution-" + numberOf(execution);
  }

  /** Its title, which leads to its timeline if it has one. */
  DomContent link(ExecutionInfo execution) {
    return drawn.contains(execution)
        ? a(title(execution)).withHref("#" + anchor(execution))
        : text(title(execution));
  }

  DomContent link(AuditEvent event) {
    return of(event).map(this::link).orElse(HtmlFragments.NOTHING);
  }

  /** How it ended, and after how long. */
  static DomContent outcome(ExecutionInfo execution) {
    Optional<Duration> length =
        execution.endedAt().map(end -> Duration.between(execution.createdAt(), end));
    String after = length.map(it -> " after " + ReportText.duration(it)).orElse("");
    return each(StateBadge.of(execution.status()).html(), text(after));
  }
}
