package dev.orrery.engine.audit.report;

import static dev.orrery.engine.audit.report.HtmlFragments.all;
import static dev.orrery.engine.audit.report.TimeAxis.percent;
import static j2html.TagCreator.b;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Timeline;
import dev.orrery.engine.audit.report.HtmlFragments.Shape;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One execution's operations against time, one to a row. */
final class TimelineChart {
  private static final int MOST_ROWS = 60;
  private static final int MOST_BARS = 12;
  private static final double THINNEST = 0.4;

  private final Timeline timeline;
  private final TimeAxis axis;

  TimelineChart(Timeline timeline) {
    this.timeline = timeline;
    this.axis = TimeAxis.of(timeline);
  }

  DomContent html() {
    if (timeline.attempts().isEmpty()) {
      return HtmlFragments.note("No operation ran.");
    }
    List<TimelineRow> rows = TimelineRow.of(timeline);
    List<TimelineRow> shown = mostInteresting(rows);
    DomContent since = text("Since " + ReportText.time(axis.start()));
    return each(
        legend(),
        HtmlFragments.leftOut(
            rows.size() - shown.size(),
            "operation",
            "The rows are those that failed, lie on the critical path, were retried or took"
                + " longest. “audit --execution” lists all."),
        div(
                row("axis", since, scale(), HtmlFragments.NOTHING),
                shown.size() < rows.size() ? load() : HtmlFragments.NOTHING,
                all(shown.stream().map(this::lane)))
            .withClass("chart"),
        HtmlFragments.leftOut(
            shown.stream().mapToLong(lane -> lane.attempts().size() - bars(lane).count()).sum(),
            "attempt",
            "A row draws its first and last " + MOST_BARS / 2 + "."));
  }

  /** Half the rows are kept for the critical path, so that many failures cannot hide it. */
  private List<TimelineRow> mostInteresting(List<TimelineRow> rows) {
    Comparator<TimelineRow> byInterest =
        Comparator.comparingInt(TimelineRow::rank)
            .thenComparing(lane -> lane.length(axis.end()), Comparator.reverseOrder());
    List<Integer> ranked =
        IntStream.range(0, rows.size())
            .boxed()
            .sorted(Comparator.comparing(rows::get, byInterest))
            .toList();
    Stream<Integer> path = ranked.stream().filter(index -> rows.get(index).critical());
    return Stream.concat(path.limit(MOST_ROWS / 2), ranked.stream())
        .distinct()
        .limit(MOST_ROWS)
        .sorted()
        .map(rows::get)
        .toList();
  }

  private DomContent legend() {
    List<StateBadge> endings =
        StateBadge.counting(timeline.attempts(), Attempt::ending, StateBadge::of);
    List<Attempt> path = timeline.criticalPath();
    Duration working = path.stream().map(this::length).reduce(Duration.ZERO, Duration::plus);
    String critical =
        "%s, running for %s of %s"
            .formatted(
                ReportText.count(path.size(), "attempt"),
                ReportText.duration(working),
                ReportText.duration(Duration.between(axis.start(), axis.end())));
    return p(
            span(ReportText.count(timeline.attempts().size(), "attempt") + ":"),
            each(endings, StateBadge::html),
            span(b("◆ Critical path: "), text(critical)))
        .withClass("legend");
  }

  private Shape scale() {
    Shape scale = track();
    for (Duration tick : axis.ticks()) {
      scale.with(
          new Shape("text", "")
              .attr("x", percent(axis.at(axis.start().plus(tick))))
              .attr("dx", 3)
              .attr("y", 15)
              .withText(tick.isZero() ? "0" : ReportText.duration(tick)));
    }
    return scale;
  }

  /** Stands for all attempts, when not all have a row. */
  private DomContent load() {
    int[] begun = new int[100];
    for (Attempt attempt : timeline.attempts()) {
      begun[Math.min(99, (int) axis.at(attempt.startedAt()))]++;
    }
    int most = IntStream.of(begun).max().orElseThrow();
    Shape columns = track();
    for (int slice = 0; slice < begun.length; slice++) {
      if (begun[slice] > 0) {
        double height = Math.max(5, 90.0 * begun[slice] / most);
        columns.with(
            new Shape("rect", "bar idle")
                .attr("x", percent(slice))
                .attr("width", percent(0.8))
                .attr("y", percent(100 - height))
                .attr("height", percent(height)));
      }
    }
    return row(
        "load",
        text("All attempts, by when they began"),
        columns,
        text("up to " + ReportText.number(most) + " a column"));
  }

  private DomContent lane(TimelineRow lane) {
    StateBadge outcome = StateBadge.of(lane.last().ending());
    int attempts = lane.attempts().size();
    Shape wait =
        new Shape("line", "wait")
            .attr("x1", percent(axis.at(lane.first().startedAt())))
            .attr("x2", percent(axis.at(lane.last().startedAt())))
            .attr("y1", 15)
            .attr("y2", 15);
    return row(
        lane.critical() ? "critical" : "",
        each(
            span(lane.critical() ? "◆" : "").withClass("mark"),
            HtmlFragments.operation(lane.first().operation())),
        track().condWith(attempts > 1, wait).with(bars(lane).map(this::bar)),
        each(
            span(outcome.sign() + " ").withClass(outcome.tone()).withTitle(outcome.word()),
            text(
                (lane.last().endedAt().isPresent()
                        ? ReportText.duration(lane.length(axis.end()))
                        : outcome.word())
                    + (attempts > 1 ? ", " + ReportText.count(attempts, "attempt") : ""))));
  }

  private static Stream<Attempt> bars(TimelineRow lane) {
    List<Attempt> all = lane.attempts();
    return all.size() <= MOST_BARS
        ? all.stream()
        : Stream.concat(
            all.stream().limit(MOST_BARS / 2), all.stream().skip(all.size() - MOST_BARS / 2));
  }

  private DomContent bar(Attempt attempt) {
    StateBadge badge = StateBadge.of(attempt.ending());
    double from = axis.at(attempt.startedAt());
    double width = Math.max(THINNEST, axis.at(attempt.endedAt().orElse(axis.end())) - from);
    Shape bar =
        new Shape("g", badge.tone())
            .tooltip(
                "Attempt %s at %s, %s: %s"
                    .formatted(
                        ReportText.number(attempt.number()),
                        ReportText.time(attempt.startedAt()),
                        ReportText.duration(length(attempt)),
                        badge.word()))
            .with(
                new Shape("rect", "bar")
                    .attr("x", percent(from))
                    .attr("width", percent(width))
                    .attr("y", 10)
                    .attr("height", 10));
    return bar.condWith(
        attempt.ending() != Attempt.Ending.SUCCEEDED,
        new Shape("text", "sign")
            .attr("x", percent(from + width / 2))
            .attr("y", 9)
            .withText(badge.sign()));
  }

  private Duration length(Attempt attempt) {
    return Duration.between(attempt.startedAt(), attempt.endedAt().orElse(axis.end()));
  }

  private Shape track() {
    return new Shape("svg", "track")
        .with(
            axis.ticks().stream()
                .map(tick -> percent(axis.at(axis.start().plus(tick))))
                .map(x -> new Shape("line", "").attr("x1", x).attr("x2", x).attr("y2", "100%")));
  }

  private static DomContent row(String kind, DomContent label, Shape track, DomContent outcome) {
    return div(div(label).withClass("label"), track, div(outcome).withClass("outcome"))
        .withClasses("row", kind);
  }
}
