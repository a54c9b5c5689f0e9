package dev.orrery.engine.audit.report;

import static dev.orrery.engine.audit.report.Markup.all;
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

  static DomContent of(Roster roster, Tail<AuditEvent> setbacks) {
    List<ExecutionInfo> failed = roster.failed();
    List<AuditEvent> attempts = setbacks.newestFirst();
    if (failed.isEmpty() && attempts.isEmpty()) {
      return p("Nothing failed, and nothing was retried or interrupted.");
    }
    return each(
        failed.isEmpty() ? p("No execution failed.") : Markup.NOTHING,
        all(failed.stream().limit(MOST_EXECUTIONS).map(each -> execution(each, roster))),
        Markup.leftOut(
            failed.size() - MOST_EXECUTIONS,
            "older failed execution",
            "“audit --type execution-ended” lists all."),
        attempts.isEmpty()
            ? Markup.NOTHING
            : details(
                    summary(
                        Words.count(attempts.size() + setbacks.dropped(), "attempt")
                            + " failed, asked for a retry or got interrupted"),
                    Markup.table(
                        List.of("Time", "Execution", "Operation", "Attempt", "What happened"),
                        attempts.stream().map(attempt -> row(attempt, roster))),
                    Markup.leftOut(setbacks.dropped(), "older attempt", "“audit” lists all."))
                .withCondOpen(attempts.size() <= MOST_UNFOLDED));
  }

  private static DomContent execution(ExecutionInfo execution, Roster roster) {
    List<OperationFailure> causes = execution.failures();
    return Markup.callout(
        "bad",
        "✕ %s failed, asked for by %s at %s"
            .formatted(
                roster.title(execution),
                Words.name(execution.createdBy()),
                Words.time(execution.createdAt())),
        causes.size() == 1 && isAllOf(causes.get(0), execution)
            ? cause(causes.get(0))
            : each(
                Markup.message(execution.error().orElse("")),
                all(causes.stream().limit(MOST_CAUSES).map(FailureSection::cause))),
        causes.size() > MOST_CAUSES
            ? Markup.note("More operations failed than are named here.")
            : Markup.NOTHING,
        all(
            roster.newestFirst().stream()
                .takeWhile(later -> !later.equals(execution))
                .filter(later -> later.workflowId().equals(execution.workflowId()))
                .filter(later -> later.status() == ExecutionStatus.TERMINATED)
                .reduce((newer, older) -> older)
                .map(later -> p(text("Later, "), roster.link(later), text(" succeeded.")))
                .stream()));
  }

  /** Whether the execution's error only repeats this cause. */
  private static boolean isAllOf(OperationFailure cause, ExecutionInfo execution) {
    return execution.error().orElse("").equals(cause.operation() + " failed: " + cause.message());
  }

  private static DomContent cause(OperationFailure failure) {
    return div(Markup.operation(failure.operation()), Markup.message(failure.message()))
        .withClass("cause");
  }

  private static DomContent row(AuditEvent event, Roster roster) {
    Activity activity = event.activity();
    return tr(
        Markup.time(activity.time()),
        td(roster.link(event)),
        td(activity.operation().map(Markup::operation).orElse(Markup.NOTHING)),
        Markup.tight(text(event.attempt().map(Words::number).orElse(""))),
        td(Markup.message(activity.message())));
  }
}
