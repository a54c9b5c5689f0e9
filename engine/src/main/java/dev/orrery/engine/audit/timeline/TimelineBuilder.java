package dev.orrery.engine.audit.timeline;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.audit.Timeline;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.spi.workflow.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Folds a deployment's history into the timeline of one execution. */
public final class TimelineBuilder {
  private final String executionId;
  private final DeploymentReplay replay;
  private final Map<AttemptId, AttemptSpan> spans = new LinkedHashMap<>();
  private @Nullable Found found;

  private record Found(Execution execution, ExecutionInfo info) {}

  private TimelineBuilder(DeploymentReplay replay, String executionId) {
    this.replay = replay;
    this.executionId = executionId;
  }

  /**
   * The execution's timeline so far, unless the history has no such execution.
   *
   * @param entries streams the deployment's whole history, in order
   */
  public static Optional<Timeline> of(
      DeploymentReplay start,
      Consumer<Consumer<JournalEntry>> entries,
      Function<Digest, Schedule> schedules,
      String executionId) {
    TimelineBuilder builder = new TimelineBuilder(start, executionId);
    entries.accept(builder::take);
    return Optional.ofNullable(builder.found).map(found -> builder.timeline(found, schedules));
  }

  private void take(JournalEntry entry) {
    if (entry instanceof JournalEntry.OfDeployment own) {
      replay.apply(own);
      Deployment now = replay.deployment();
      Optional<Execution> wanted = now.latest().filter(latest -> latest.id().equals(executionId));
      if (wanted.isPresent() && own.event() instanceof DeploymentEvent.OfExecution) {
        found = new Found(wanted.get(), now.latestInfo());
      }
    } else if (entry instanceof JournalEntry.OfInstance own
        && found != null
        && own.event().step().execution() == found.execution().number()) {
      if (own.event() instanceof InstanceEvent.OperationStarted started) {
        spans.putIfAbsent(started.attempt(), AttemptSpan.begun(started));
      } else if (own.event() instanceof InstanceEvent.Ending ending) {
        spans.computeIfPresent(
            ending.attempt(), (id, span) -> span.ended(ending, own.row().position()));
      }
    }
  }

  private Timeline timeline(Found of, Function<Digest, Schedule> schedules) {
    List<AttemptSpan> all = new ArrayList<>(spans.values());
    List<Schedule> phases =
        of.execution().phases().stream().map(phase -> schedules.apply(phase.schedule())).toList();
    return new Timeline(
        of.info(),
        all.stream().map(AttemptSpan::attempt).toList(),
        CriticalPath.through(all, phases).stream().map(AttemptSpan::attempt).toList());
  }
}
