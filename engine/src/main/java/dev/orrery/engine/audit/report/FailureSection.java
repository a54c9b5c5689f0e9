package dev.orrery.engine.audit.report;

import static dev.orrery.engine.audit.report.HtmlFragments.all;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.audit.AuditEvent;
import j2html.tags.DomContent;
import java.util.List;

/** The executions that failed, and then every attempt that went wrong. */
final class FailureSection {
  private static final int MOST_EXECUTIONS = 5;
  private static final int MOST_CAUSES = 3;
  private static final int MOST_UNFOLDED = 15;

  private FailureSection() {}

  static DomContent of(ExecutionNumbers numbers, LatestItems<AuditEvent> failedAttempts) {
    List<ExecutionInfo> failed = numbers.failed();
    List<AuditEvent> attempts = failedAttempts.newestFirst();
    if (failed.isEmpty() && attempts.isEmpty()) {
      return p("Nothing failed, and nothing was retried or interrupted.");
    }
    return each(
        failed.isEmpty() ? p("No execution failed.") : HtmlFragments.NOTHING,
        all(failed.stream().limit(MOST_EXECUTIONS).map(each -> execution(each, numbers))),
        HtmlFragments.leftOut(
            failed.size() - MOST_EXECUTIONS,
            "older failed execution",
            "“audit --type execution-ended” lists all."),
        attempts.isEmpty()
            ? HtmlFragments.NOTHING
            : details(
                    summary(
                        ReportText.count(attempts.size() + failedAttempts.dropped(), "attempt")
                            + " failed, asked for a retry or got interrupted"),
                    HtmlFragments.table(
                        List.of("Time", "Execution", "Operation", "Attempt", "What happened"),
                        attempts.stream().map(attempt -> row(attempt, numbers))),
                    HtmlFragments.leftOut(
                        failedAttempts.dropped(), "older attempt", "“audit” lists all."))
                .withCondOpen(attempts.size() <= MOST_UNFOLDED));
  }

  private static DomContent execution(ExecutionInfo execution, ExecutionNumbers numbers) {
    List<OperationFailure> causes = execution.failures();
    return HtmlFragments.callout(
        "bad",
        "✕ " + numbers.title(execution) + " failed" + ReportText.requestOf(execution),
        causes.size() == 1 && isAllOf(causes.get(0), execution)
            ? cause(causes.get(0))
            : each(
                HtmlFragments.message(execution.error().orElse("")),
                all(causes.stream().limit(MOST_CAUSES).map(FailureSection::cause))),
        causes.size() > MOST_CAUSES
            ? HtmlFragments.note("More operations failed than are named here.")
            : HtmlFragments.NOTHING,
        all(
            numbers.newestFirst().stream()
                .takeWhile(later -> !later.equals(execution))
                .filter(later -> later.workflowId().equals(execution.workflowId()))
                .filter(later -> later.status() == ExecutionStatus.TERMINATED)
                .reduce((newer, older) -> older)
                .map(later -> p(text("Later, "), numbers.link(later), text(" succeeded.")))
                .stream()));
  }

  /** Whether the execution's error only repeats this cause. */
  private static boolean isAllOf(OperationFailure cause, ExecutionInfo execution) {
    return execution.error().orElse("").equals(cause.operation() + " failed: " + cause.message());
  }

  private static DomContent cause(OperationFailure failure) {
    return div(
            HtmlFragments.operation(failure.operation()), HtmlFragments.message(failure.message()))
        .withClass("cause");
  }

  private static DomContent row(AuditEvent event, ExecutionNumbers numbers) {
    Activity activity = event.activity();
    return tr(
        HtmlFragments.time(activity.time()),
        td(numbers.link(event)),
        td(activity.operation().map(HtmlFragments::operation).orElse(HtmlFragments.NOTHING)),
        HtmlFragments.tight(text(event.attempt().map(ReportText::number).orElse(""))),
        td(HtmlFragments.message(activity.message())));
  }
}
