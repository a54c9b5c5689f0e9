package dev.orrery.engine.audit.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.em;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;

import dev.orrery.api.Activity;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.property.PropertyChange;
import j2html.tags.DomContent;
import java.util.List;

/** Each write to a runtime property, with its author. */
final class PropertySection {
  private PropertySection() {}

  static DomContent of(LatestItems<NotableEvents.Write> writes, ExecutionNumbers numbers) {
    List<NotableEvents.Write> shown = writes.newestFirst();
    if (shown.isEmpty()) {
      return HtmlFragments.note("No runtime property was written.");
    }
    return each(
        HtmlFragments.leftOut(
            writes.dropped(), "older change", "“audit why” gives every value of a property."),
        HtmlFragments.table(
            List.of("Time", "Instance", "Property", "New value", "Written by"),
            shown.stream().map(write -> row(write.change(), write.event(), numbers))));
  }

  private static DomContent row(PropertyChange change, AuditEvent event, ExecutionNumbers numbers) {
    Activity activity = event.activity();
    return tr(
        HtmlFragments.time(activity.time()),
        td(ReportText.name(activity.instanceId().orElse(""))),
        td(code(ReportText.name(change.path().toString()))),
        td(
            change instanceof PropertyChange.Put put
                ? HtmlFragments.message(ValueJson.write(Sensitives.mask(put.value())))
                : em("removed")),
        td(
            activity.operation().map(HtmlFragments::operation).orElse(text("the workflow itself")),
            div(
                    text(event.attempt().map(number -> "attempt " + number + ", ").orElse("")),
                    numbers.link(event),
                    text(", for " + ReportText.name(event.requestedBy().orElse(""))))
                .withClass("note")));
  }
}
