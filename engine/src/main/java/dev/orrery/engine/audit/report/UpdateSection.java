package dev.orrery.engine.audit.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.em;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;

import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.BlueprintDifference;
import dev.orrery.api.audit.Differences;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.audit.change.UpdateLog;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What each update changed in the inputs, the plan and the files. */
final class UpdateSection {
  private static final int MOST_CHANGES = 50;
  private static final int MOST_LINES = 80;
  private static final String ADVICE = "“audit diff” shows all.";

  private UpdateSection() {}

  static DomContent of(UpdateLog updates, ExecutionNumbers numbers) {
    if (updates.newestFirst().isEmpty()) {
      return HtmlFragments.note("The plan, the inputs and the files have not changed.");
    }
    return each(
        HtmlFragments.leftOut(updates.dropped(), "older update", ADVICE),
        each(
            updates.newestFirst(),
            update -> each(heading(update.event(), numbers), changes(updates.changesOf(update)))));
  }

  private static DomContent heading(AuditEvent event, ExecutionNumbers numbers) {
    return h3(
        text(
            ReportText.time(event.activity().time())
                + ", by "
                + ReportText.name(event.requestedBy().orElse(""))),
        event.activity().executionId().isPresent()
            ? each(text(", in "), numbers.link(event))
            : HtmlFragments.NOTHING);
  }

  private static DomContent changes(Differences changes) {
    int count = changes.values().size() + changes.blueprint().size();
    if (count == 0) {
      return HtmlFragments.note(
          "The plan, the inputs and the blueprint's own files ended as they began.");
    }
    Stream<DomContent> rows =
        Stream.concat(
            changes.values().stream()
                .map(it -> row("input", it.path(), values(it.before(), it.after()))),
            changes.blueprint().stream().map(it -> row(it.kind().label(), it.path(), change(it))));
    return each(
        HtmlFragments.table(List.of("What", "Where", "Change"), rows.limit(MOST_CHANGES)),
        HtmlFragments.leftOut((long) count - MOST_CHANGES, "more change", ADVICE));
  }

  private static DomContent row(String kind, ValuePath path, DomContent change) {
    return tr(
        HtmlFragments.tight(text(kind)), td(code(ReportText.name(path.toString()))), td(change));
  }

  private static DomContent change(BlueprintDifference difference) {
    Optional<DomContent> lines = difference.textDiff().map(UpdateSection::lines);
    if (difference.kind() == BlueprintDifference.Kind.PLAN) {
      return lines.orElseGet(() -> values(difference.before(), difference.after()));
    }
    return each(
        em(difference.verb() + difference.note().map(note -> " (" + note + ")").orElse("")),
        lines.orElse(HtmlFragments.NOTHING));
  }

  private static DomContent values(Optional<Value> before, Optional<Value> after) {
    return HtmlFragments.all(
        Stream.concat(
                before.map(value -> "-" + ValueJson.write(value)).stream(),
                after.map(value -> "+" + ValueJson.write(value)).stream())
            .map(UpdateSection::line));
  }

  private static DomContent lines(String diff) {
    List<String> lines = List.of(diff.split("\n", -1));
    return each(
        HtmlFragments.all(lines.stream().limit(MOST_LINES).map(UpdateSection::line)),
        HtmlFragments.leftOut((long) lines.size() - MOST_LINES, "more line", ADVICE));
  }

  private static DomContent line(String line) {
    return div(code(ReportText.text(line)))
        .withCondClass(
            line.startsWith("+") || line.startsWith("-"), line.startsWith("+") ? "good" : "bad");
  }
}
