package dev.orrery.engine.audit.timeline;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.audit.Timeline;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.AttemptId;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.replay.Replay;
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
public final class Timelines {
  private final String executionId;
  private final Replay replay = new Replay();
  private final Map<AttemptId, Span> spans = new LinkedHashMap<>();
  private @Nullable Found found;

  private record Found(Execution execution, ExecutionInfo info) {}

  private Timelines(String executionId) {
    this.executionId = executionId;
  }

  /**
   * The execution's timeline so far, unless the history has no such execution.
   *
   * @param entries streams the deployment's whole history, in order
   */
  public static Optional<Timeline> of(
      Consumer<Consumer<Entry>> entries, Function<Digest, Schedule> schedules, String executionId) {
    Timelines fold = new Timelines(executionId);
    entries.accept(fold::take);
    return Optional.ofNullable(fold.found).map(found -> fold.timeline(found, schedules));
  }

  private void take(Entry entry) {
    if (entry instanceof Entry.OfDeployment own) {
      replay.apply(own);
      if (own.event() instanceof DeploymentEvent.OfExecution) {
        replay
            .deployment()
            .latest()
            .filter(latest -> latest.id().equals(executionId))
            .ifPresent(latest -> found = new Found(latest, replay.deployment().latestInfo()));
      }
    } else if (entry instanceof Entry.OfInstance own
        && found != null
        && own.event().step().execution() == found.execution().number()) {
      if (own.event() instanceof InstanceEvent.OperationStarted started) {
        spans.putIfAbsent(started.attempt(), Span.begun(started));
      } else if (own.event() instanceof InstanceEvent.Ending ending) {
        spans.computeIfPresent(
            ending.attempt(), (id, span) -> span.ended(ending, own.row().position()));
      }
    }
  }

  private Timeline timeline(Found of, Function<Digest, Schedule> schedules) {
    List<Span> all = new ArrayList<>(spans.values());
    List<Schedule> phases =
        of.execution().phases().stream().map(phase -> schedules.apply(phase.schedule())).toList();
    return new Timeline(
        of.info(),
        all.stream().map(Span::attempt).toList(),
        CriticalPath.through(all, phases).stream().map(Span::attempt).toList());
  }
}
