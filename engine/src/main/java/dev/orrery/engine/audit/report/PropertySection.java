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
import dev.orrery.engine.property.Change;
import j2html.tags.DomContent;
import java.util.List;

/** Each write to a runtime property, with its author. */
final class PropertySection {
  private PropertySection() {}

  static DomContent of(Tail<Notable.Write> writes, Roster roster) {
    List<Notable.Write> shown = writes.newestFirst();
    if (shown.isEmpty()) {
      return Markup.note("No runtime property was written.");
    }
    return each(
        Markup.leftOut(
            writes.dropped(), "older change", "“audit why” gives every value of a property."),
        Markup.table(
            List.of("Time", "Instance", "Property", "New value", "Written by"),
            shown.stream().map(write -> row(write.change(), write.event(), roster))));
  }

  private static DomContent row(Change change, AuditEvent event, Roster roster) {
    Activity activity = event.activity();
    return tr(
        Markup.time(activity.time()),
        td(Words.name(activity.instanceId().orElse(""))),
        td(code(Words.name(change.path().toString()))),
        td(
            change instanceof Change.Put put
                ? Markup.message(ValueJson.write(Sensitives.mask(put.value())))
                : em("removed")),
        td(
            activity.operation().map(Markup::operation).orElse(text("the workflow itself")),
            div(
                    text(event.attempt().map(number -> "attempt " + number + ", ").orElse("")),
                    roster.link(event),
                    text(", for " + Words.name(event.requestedBy().orElse(""))))
                .withClass("note")));
  }
}
