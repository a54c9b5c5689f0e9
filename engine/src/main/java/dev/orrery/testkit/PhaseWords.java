package dev.orrery.testkit;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.workflow.Departure;
import dev.orrery.spi.workflow.Errand;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What a phase does, a line for each thing, with sensitive values masked. Its name, its memo and
 * its messages are left out, since they change nothing.
 */
record PhaseWords(Secrecy secrecy) {
  private static final String NO_MORE = "nothing more";

  static Optional<Departure> departure(int phase, List<String> recorded, List<String> asked) {
    return IntStream.range(0, Math.max(recorded.size(), asked.size()))
        .mapToObj(at -> new Departure(phase, lineOf(recorded, at), lineOf(asked, at)))
        .filter(each -> !each.recorded().equals(each.asked()))
        .findFirst();
  }

  private static String lineOf(List<String> lines, int index) {
    return index < lines.size() ? lines.get(index) : NO_MORE;
  }

  static String of(Next.End end) {
    return "the end" + end.error().map(", with the error: "::concat).orElse("");
  }

  List<String> of(PlannedPhase phase, ContentStore contents) {
    return of(
        contents.schedule(phase.schedule()),
        phase.topology().map(digest -> contents.layout(digest).topology()),
        phase.errands());
  }

  List<String> of(Next.Phase phase) {
    return of(phase.schedule(), phase.topology(), phase.errands());
  }

  private List<String> of(Schedule schedule, Optional<Topology> topology, List<Errand> errands) {
    List<String> lines = new ArrayList<>();
    topology.ifPresent(
        changed -> changed.instances().forEach(each -> lines.add("a topology with " + each.id())));
    List<Segment> segments = schedule.segments();
    for (Segment segment : segments) {
      segment.steps().forEach(step -> lines.add(of(step, segment.instanceId().orElseThrow())));
    }
    for (int index = 0; index < segments.size(); index++) {
      Segment segment = segments.get(index);
      lines.add(
          "segment %d (%s, %d steps) after %s%s"
              .formatted(
                  index,
                  segment.instanceId().orElse("a barrier"),
                  segment.steps().size(),
                  segment.after(),
                  segment.afterFailureOf().isEmpty()
                      ? ""
                      : " and a failure of " + segment.afterFailureOf()));
    }
    errands.forEach(
        each ->
            lines.add(
                "%s of the deployment %s%s"
                    .formatted(each.workflowId(), each.deploymentId(), with(each.parameters()))));
    return lines;
  }

  private String of(Step step, String instanceId) {
    String values = with(valuesOf(step));
    if (step instanceof Step.RunOperation run) {
      String policy =
          run.onFailure() == Step.OnFailure.RETRY ? "" : ", on failure " + run.onFailure().label();
      return run.on(instanceId) + values + policy + (run.untilTrue() ? ", until true" : "");
    } else if (step instanceof Step.SetState set) {
      return "the state %s for %s".formatted(set.state().label(), instanceId);
    } else if (step instanceof Step.SetProperties set) {
      return "runtime properties of " + instanceId + values + without(set.removed());
    } else if (step instanceof Step.SetSystemProperties set) {
      return "system properties of " + instanceId + values + without(set.removed());
    }
    return "a message on " + instanceId;
  }

  static Value.Dict valuesOf(Step step) {
    if (step instanceof Step.RunOperation run) {
      return run.inputs();
    } else if (step instanceof Step.SetProperties set) {
      return set.values();
    }
    return step instanceof Step.SetSystemProperties set ? set.values() : Value.Dict.EMPTY;
  }

  private String with(Value.Dict values) {
    return values.truthy()
        ? " with " + ValueJson.write(sorted(Sensitives.mask(secrecy.mark(values))))
        : "";
  }

  /** The order of {@code Map.of} differs from one JVM to the next. */
  private static Value sorted(Value value) {
    if (value instanceof Value.Dict dict) {
      Map<String, Value> entries = new TreeMap<>(dict.entries());
      entries.replaceAll((key, entry) -> sorted(entry));
      return new Value.Dict(entries);
    }
    return value instanceof Value.Items items
        ? Value.Items.of(items.values().stream().map(PhaseWords::sorted))
        : value;
  }

  private static String without(List<String> removed) {
    return removed.isEmpty() ? "" : " without " + removed;
  }
}
