package dev.orrery.testkit;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An install that failed before the simulated execution, which may so have had nothing to do. */
record FailedInstall(String error) {
  /** The workflows after which an earlier install no longer says what is installed. */
  private static final Set<String> DECISIVE = Set.of("install", "uninstall");

  /** From all of the deployment's executions, oldest first. */
  static Optional<FailedInstall> before(ExecutionInfo simulated, List<ExecutionInfo> all) {
    return all.stream()
        .takeWhile(each -> !each.id().equals(simulated.id()))
        .filter(each -> DECISIVE.contains(each.workflowId()))
        .reduce((earlier, later) -> later)
        .filter(last -> last.workflowId().equals("install"))
        .filter(last -> last.status() == ExecutionStatus.FAILED)
        .map(last -> new FailedInstall(last.error().orElse("")));
  }

  /** An execution that ran no operation has shown nothing, and is no success. */
  ExecutionInfo fail(ExecutionInfo idle) {
    return new ExecutionInfo(
        idle.id(),
        idle.deploymentId(),
        idle.blueprintId(),
        idle.workflowId(),
        idle.parameters(),
        ExecutionStatus.FAILED,
        Optional.of("it ran nothing, since the install before it failed: " + error),
        idle.failures(),
        idle.createdBy(),
        idle.causedBy(),
        idle.createdAt(),
        idle.startedAt(),
        idle.endedAt());
  }
}
