package dev.orrery.engine.audit.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.audit.Audit;
import j2html.tags.DomContent;

/** A timeline for each execution. */
final class ExecutionSection {
  private static final int LATEST_UNFOLDED = 3;

  private ExecutionSection() {}

  static DomContent of(Audit audit, ExecutionNumbers numbers) {
    int count = numbers.newestFirst().size();
    if (count == 0) {
      return HtmlFragments.note("No workflow has run.");
    }
    return each(
        HtmlFragments.note(
            "A row is an operation, and a bar is one attempt at it. The critical path ◆ is the chain"
                + " of attempts, each waiting for the one before, that ended last. Its gaps are retry"
                + " delays, and waits for the engine, a free slot or a busy instance. An interrupted"
                + " attempt's bar runs until the engine came back."),
        each(numbers.drawn(), execution -> timeline(execution, audit, numbers)),
        HtmlFragments.leftOut(
            count - numbers.drawn().size(),
            "older execution",
            "“audit --execution” tells the story of any."));
  }

  private static DomContent timeline(
      ExecutionInfo execution, Audit audit, ExecutionNumbers numbers) {
    boolean recent = numbers.numberOf(execution) > numbers.newestFirst().size() - LATEST_UNFOLDED;
    return details(heading(execution, numbers), body(execution, audit, numbers))
        .withClass("execution")
        .withCondOpen(recent || execution.status() == ExecutionStatus.FAILED);
  }

  private static DomContent heading(ExecutionInfo execution, ExecutionNumbers numbers) {
    return summary(
        b(numbers.title(execution) + " "),
        ExecutionNumbers.outcome(execution),
        text(ReportText.requestOf(execution)));
  }

  /** The anchor is inside, since a browser unfolds what a link leads into. */
  private static DomContent body(ExecutionInfo execution, Audit audit, ExecutionNumbers numbers) {
    return each(
        p(text("Execution "), code(ReportText.name(execution.id())))
            .condWith(
                execution.parameters().truthy(),
                each(text(" with "), code(ReportText.text(execution.parameters().display()))))
            .withClass("note")
            .withId(numbers.anchor(execution)),
        HtmlReport.unlessDamaged(() -> new TimelineChart(audit.timeline(execution.id())).html()));
  }
}
