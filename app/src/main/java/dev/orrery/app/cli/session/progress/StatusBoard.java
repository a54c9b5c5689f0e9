package dev.orrery.app.cli.session.progress;

import dev.orrery.api.Activity;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.app.terminal.ActivityLines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The live part of the display: how many instances are in each state, and what is running. */
final class StatusBoard {
  private static final int MOST_RUNNING_SHOWN = 6;

  private final long began = System.nanoTime();
  private final Map<String, InstanceState> states = new HashMap<>();
  private final Map<InstanceState, Integer> counts = new EnumMap<>(InstanceState.class);
  private final Map<OperationRef, Long> runningSince = new LinkedHashMap<>();

  synchronized void add(List<NodeInstanceInfo> instances) {
    instances.forEach(instance -> enter(instance.id(), instance.state()));
  }

  synchronized void update(Activity activity) {
    if (activity.instanceId().isPresent() && activity.state().isPresent()) {
      enter(activity.instanceId().get(), activity.state().get());
    }
    if (activity.operation().isPresent() && !activity.isLogLine()) {
      runningSince.remove(activity.operation().get());
      if (ActivityLines.startsAttempt(activity)) {
        runningSince.put(activity.operation().get(), System.nanoTime());
      }
    }
  }

  synchronized String summary() {
    String byState =
        counts.entrySet().stream()
            .filter(count -> count.getValue() > 0)
            .map(count -> count.getValue() + " " + count.getKey().label())
            .collect(Collectors.joining(", "));
    return "[" + since(began) + "] " + (byState.isEmpty() ? "no instances" : byState);
  }

  /** The summary, then the operations that have run longest. */
  synchronized List<String> status() {
    List<String> lines = new ArrayList<>(List.of(summary()));
    runningSince.entrySet().stream()
        .limit(MOST_RUNNING_SHOWN)
        .forEach(
            each -> lines.add("  running " + each.getKey() + " (" + since(each.getValue()) + ")"));
    if (runningSince.size() > MOST_RUNNING_SHOWN) {
      lines.add("  and " + (runningSince.size() - MOST_RUNNING_SHOWN) + " more");
    }
    return lines;
  }

  private void enter(String instanceId, InstanceState state) {
    InstanceState before = states.put(instanceId, state);
    if (before != null) {
      counts.merge(before, -1, Integer::sum);
    }
    counts.merge(state, 1, Integer::sum);
  }

  private static String since(long nanoTime) {
    long seconds = Duration.ofNanos(System.nanoTime() - nanoTime).toSeconds();
    return seconds < 60 ? seconds + " s" : seconds / 60 + " min " + seconds % 60 + " s";
  }
}
