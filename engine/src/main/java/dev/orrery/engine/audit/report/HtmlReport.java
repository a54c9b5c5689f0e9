package dev.orrery.engine.audit.report;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.section;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.engine.audit.change.UpdateLog;
import j2html.tags.DomContent;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** A deployment's history as one page, of a size that does not grow with the history. */
public final class HtmlReport {
  private HtmlReport() {}

  private record Section(String title, DomContent content) {
    String anchor() {
      return title.toLowerCase(Locale.ROOT).replace(' ', '-');
    }
  }

  /** Writes the page, whole or not at all. */
  public static void write(Audit audit, Supplier<UpdateLog> updates, Path file) {
    HtmlPage.write(
        file, "Audit of " + ReportText.name(audit.deploymentId()), () -> content(audit, updates));
  }

  private static DomContent content(Audit audit, Supplier<UpdateLog> updates) {
    return each(
        SummarySection.seals(audit.verify(Optional.empty())),
        unlessDamaged(() -> history(audit, updates)));
  }

  private static DomContent history(Audit audit, Supplier<UpdateLog> updates) {
    NotableEvents notable = NotableEvents.in(audit);
    Snapshot now = audit.state(Moment.latest());
    ExecutionNumbers numbers = new ExecutionNumbers(audit.executions());
    List<Section> sections =
        List.of(
            new Section("Failures", FailureSection.of(numbers, notable.failedAttempts())),
            new Section("Updates", unlessDamaged(() -> UpdateSection.of(updates.get(), numbers))),
            new Section("Topology", TopologySection.of(now)),
            new Section("Timelines", ExecutionSection.of(audit, numbers)),
            new Section("Property changes", PropertySection.of(notable.writes(), numbers)));
    return each(
        SummarySection.facts(now, numbers),
        SummarySection.requests(notable.requests(), numbers),
        nav(each(sections, part -> a(part.title()).withHref("#" + part.anchor()))),
        each(sections, part -> section(h2(part.title()), part.content()).withId(part.anchor())));
  }

  /** A damaged history is when a report is wanted most, so the page tells of it. */
  static DomContent unlessDamaged(Supplier<DomContent> part) {
    try {
      return part.get();
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.DAMAGED) {
        throw e;
      }
      return HtmlFragments.callout(
          "bad",
          "✕ The history cannot be replayed",
          HtmlFragments.message(String.valueOf(e.getMessage())));
    }
  }
}
