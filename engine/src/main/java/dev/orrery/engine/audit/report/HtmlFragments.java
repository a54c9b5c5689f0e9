package dev.orrery.engine.audit.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import dev.orrery.api.OperationRef;
import j2html.TagCreator;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Pieces that every section uses. */
final class HtmlFragments {
  static final DomContent NOTHING = text("");

  private HtmlFragments() {}

  /** An SVG element, for which j2html has no class. */
  static final class Shape extends ContainerTag<Shape> {
    Shape(String name, String classes) {
      super(name);
      withCondClass(!classes.isEmpty(), classes);
    }

    Shape tooltip(String text) {
      return with(new Shape("title", "").withText(text));
    }
  }

  static DomContent table(List<String> headings, Stream<? extends DomContent> rows) {
    return div(TagCreator.table(
            thead(tr(each(headings, heading -> th(heading)))), tbody(all(rows))))
        .withClass("table");
  }

  static DomContent all(Stream<? extends DomContent> parts) {
    return each(parts.map(DomContent.class::cast));
  }

  /** A cell that never wraps. */
  static DomContent tight(DomContent content) {
    return td(content).withClass("tight");
  }

  static DomContent time(Instant time) {
    return tight(text(ReportText.time(time)));
  }

  /** An error or a value, as it was written. */
  static DomContent message(String text) {
    return div(ReportText.text(text)).withClass("message");
  }

  static DomContent operation(OperationRef operation) {
    return span(text(ReportText.subject(operation) + " "), b(ReportText.operation(operation)))
        .withTitle(ReportText.name(operation.name()));
  }

  static DomContent callout(String tone, String headline, DomContent... more) {
    return div(p(headline).withClass("verdict")).with(more).withClasses("callout", tone);
  }

  static DomContent note(String text) {
    return p(text).withClass("note");
  }

  /** Says how many things the page does not show, if any, and where to find them. */
  static DomContent leftOut(long count, String noun, String advice) {
    return count <= 0
        ? NOTHING
        : p("Left out: " + ReportText.count(count, noun) + ". " + advice).withClass("left-out");
  }
}
