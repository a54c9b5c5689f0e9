package dev.orrery.api.list;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/**
 * An execution in a list.
 *
 * @param abridged whether its parameters and failures are left out, because they are large
 */
public record ListedExecution(ExecutionInfo execution, Kind kind, boolean abridged) {
  /** What stands behind it. */
  public enum Kind {
    REAL,
    DRY_RUN,
    /** The engine did it at once, and Cloudify's clients look for an execution that did. */
    NOTIONAL;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static ListedExecution real(ExecutionInfo execution) {
    return new ListedExecution(execution, Kind.REAL, false);
  }

  /** Its id follows from its workflow, its subject and its time. */
  public static ListedExecution notional(
      String workflow,
      String deploymentId,
      String blueprintId,
      Optional<String> error,
      String by,
      Instant at) {
    String subject = deploymentId.isEmpty() ? blueprintId : deploymentId;
    UUID id =
        UUID.nameUUIDFromBytes(
            (workflow + "/" + subject + "/" + at.toEpochMilli()).getBytes(UTF_8));
    return new ListedExecution(
        ended(id, deploymentId, blueprintId, workflow, Value.Dict.EMPTY, error, by, at),
        Kind.NOTIONAL,
        false);
  }

  /** It gets an id of its own, and its sensitive parameters are masked. */
  public static ListedExecution dryRun(ExecutionInfo simulated, String by, Instant at) {
    return new ListedExecution(
        ended(
            UUID.randomUUID(),
            simulated.deploymentId(),
            simulated.blueprintId(),
            simulated.workflowId(),
            (Value.Dict) Sensitives.mask(simulated.parameters()),
            simulated.error(),
            by,
            at),
        Kind.DRY_RUN,
        false);
  }

  private static ExecutionInfo ended(
      UUID id,
      String deploymentId,
      String blueprintId,
      String workflow,
      Value.Dict parameters,
      Optional<String> error,
      String by,
      Instant at) {
    ExecutionStatus status =
        error.isPresent() ? ExecutionStatus.FAILED : ExecutionStatus.TERMINATED;
    return new ExecutionInfo(
        id.toString(),
        deploymentId,
        blueprintId,
        workflow,
        parameters,
        status,
        error,
        List.of(),
        by,
        Optional.empty(),
        at,
        Optional.of(at),
        Optional.of(at));
  }

  /** In Cloudify, editing an instance is no execution at all. */
  public boolean bySystem() {
    return execution.workflowId().equals("edit_instance");
  }
}
