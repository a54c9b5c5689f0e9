package dev.orrery.app.cli.session.progress;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.api.update.RevisionInfo;
import dev.orrery.api.update.Rollbacks;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.ActivityLines;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** The report on a failed execution: what failed, what it printed, and how to go on. */
final class FailureReport {
  private static final int MOST_FAILURES = 5;
  private static final int MOST_LINES = 10;

  private FailureReport() {}

  static String of(CliSession session, ExecutionInfo execution, String carryOn) {
    List<OperationFailure> shown = execution.failures().stream().limit(MOST_FAILURES).toList();
    Map<OperationRef, Deque<String>> output = lastOutput(session, execution, shown);
    boolean cancelled = execution.status() == ExecutionStatus.CANCELLED;

    String ending = cancelled ? "was cancelled" : "failed";
    String why = shown.isEmpty() ? execution.error().map(error -> ": " + error).orElse("") : "";

    StringJoiner report = new StringJoiner("\n");
    report.add(
        "error: %s of %s %s%s"
            .formatted(execution.workflowId(), execution.deploymentId(), ending, why));
    for (OperationFailure failure : shown) {
      report.add("  " + failure.operation() + ": " + failure.message().replace("\n", "\n    "));
      output
          .getOrDefault(failure.operation(), new ArrayDeque<>())
          .forEach(line -> report.add("    | " + line));
    }
    if (execution.failures().size() > shown.size()) {
      report.add("More operations failed. To see them all:");
      report.add("  " + session.suggestions().command("events", "list", "-e", execution.id()));
    }
    if (Rollbacks.wentBack(execution)) {
      return report.add("It was " + Rollbacks.DONE + ".").toString();
    }
    revisionBefore(session, execution)
        .ifPresent(
            number ->
                report
                    .add("To go back:")
                    .add(
                        "  "
                            + session
                                .suggestions()
                                .command(
                                    "deployments",
                                    "update",
                                    execution.deploymentId(),
                                    "--to-revision",
                                    number.toString())));
    return report.add("To carry on:").add("  " + carryOn).toString();
  }

  /** The last revision that succeeded, if this update has left the deployment at a later one. */
  private static Optional<Integer> revisionBefore(CliSession session, ExecutionInfo execution) {
    if (!execution.workflowId().equals("update")) {
      return Optional.empty();
    }
    List<RevisionInfo> all =
        session.await(session.engine().deployments().revisions(execution.deploymentId()));
    return all.stream()
        .filter(each -> each.outcome() == RevisionInfo.Result.SUCCEEDED)
        .map(RevisionInfo::number)
        .max(Integer::compare)
        .filter(good -> good < all.get(all.size() - 1).number());
  }

  /** Reads the stored lines, since an operation may have failed before this process began. */
  private static Map<OperationRef, Deque<String>> lastOutput(
      CliSession session, ExecutionInfo execution, List<OperationFailure> failures) {
    Map<OperationRef, Deque<String>> output = new HashMap<>();
    failures.forEach(failure -> output.put(failure.operation(), new ArrayDeque<>()));
    Consumer<Activity> reader =
        activity -> activity.operation().map(output::get).ifPresent(lines -> keep(activity, lines));
    session.await(session.engine().activities().readExecution(execution.id(), reader));
    return output;
  }

  private static void keep(Activity activity, Deque<String> lines) {
    if (ActivityLines.startsAttempt(activity)) {
      lines.clear();
    } else if (activity.isLogLine()) {
      activity.message().lines().forEach(lines::addLast);
      while (lines.size() > MOST_LINES) {
        lines.removeFirst();
      }
    }
  }
}
