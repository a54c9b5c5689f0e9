package dev.orrery.server;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.notification.ExecutionObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the executions that run on this server, and logs the end of each. */
final class ExecutionMetrics implements ExecutionObserver {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionMetrics.class);

  /** Blueprints name workflows, and each name is several series in Prometheus. */
  private static final int MOST_WORKFLOWS = 200;

  private static final List<ExecutionStatus> ENDS =
      Stream.of(ExecutionStatus.values()).filter(ExecutionStatus::hasEnded).toList();

  private final MeterRegistry registry;
  private final Counter retries;
  private final Timer waits;
  private final Set<String> workflows = new HashSet<>();

  ExecutionMetrics(MeterRegistry registry) {
    this.registry = registry;
    retries =
        Counter.builder("orrery.operation.retries")
            .description("Attempts that ended in a retry")
            .register(registry);
    waits =
        Timer.builder("orrery.execution.queue.wait")
            .description("From the request for an execution to its start")
            .serviceLevelObjectives(
                Stream.of(1, 5, 15, 60, 300, 900, 3600)
                    .map(Duration::ofSeconds)
                    .toArray(Duration[]::new))
            .register(registry);
  }

  @Override
  public void started(ExecutionInfo execution) {
    waits.record(Duration.between(execution.createdAt(), execution.startedAt().orElseThrow()));
    // Prometheus sees no increase in a series that begins at 1.
    ENDS.forEach(status -> counterOf(execution, status));
  }

  @Override
  public void retried(String executionId) {
    retries.increment();
  }

  @Override
  public void ended(ExecutionInfo execution) {
    counterOf(execution, execution.status()).increment();
    String time =
        execution
            .startedAt()
            .map(
                start ->
                    "after "
                        + Duration.between(start, execution.endedAt().orElseThrow()).toMillis()
                            / 1000.0
                        + " s")
            .orElse("in the queue");
    String what =
        "%s of %s (execution %s, by %s)"
            .formatted(
                execution.workflowId(),
                execution.deploymentId(),
                execution.id(),
                execution.createdBy());
    switch (execution.status()) {
      case FAILED -> LOG.warn("{} failed {}: {}", what, time, execution.error().orElse(""));
      case CANCELLED -> LOG.info("{} was cancelled {}", what, time);
      default -> LOG.info("{} succeeded {}", what, time);
    }
  }

  private synchronized Counter counterOf(ExecutionInfo execution, ExecutionStatus status) {
    if (workflows.size() < MOST_WORKFLOWS) {
      workflows.add(execution.workflowId());
    }
    return Counter.builder("orrery.executions.ended")
        .description("Executions that have ended on this server")
        .tag(
            "workflow",
            workflows.contains(execution.workflowId()) ? execution.workflowId() : "(other)")
        .tag("status", status.label())
        .register(registry);
  }
}
