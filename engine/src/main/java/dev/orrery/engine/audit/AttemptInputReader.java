package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.AttemptInputs;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.audit.change.Disclosure;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Puts each attempt's inputs together, from its plan, its step and what it recorded. */
final class AttemptInputReader {
  private record Open(AuditEvent start, Map<String, Expression> written) {}

  private final ContentStore contents;
  private final Disclosure disclosure;
  private final Predicate<AuditEvent> wanted;
  private final Consumer<AttemptInputs> reader;
  private final Map<AttemptId, Open> open = new LinkedHashMap<>();

  AttemptInputReader(
      ContentStore contents,
      Disclosure disclosure,
      Predicate<AuditEvent> wanted,
      Consumer<AttemptInputs> reader) {
    this.contents = contents;
    this.disclosure = disclosure;
    this.wanted = wanted;
    this.reader = reader;
  }

  /** Takes the entry that the replay has just applied. */
  void add(JournalEntry entry, DeploymentReplay replay) {
    if (entry.event() instanceof InstanceEvent.OperationStarted started) {
      AuditEvent start = AuditEvents.of(entry, replay);
      if (wanted.test(start)) {
        var written =
            HistoryFaultException.blaming(
                entry.row(), () -> writtenInputs(started, replay.deployment()));
        open.put(started.attempt(), new Open(start, written));
      }
    } else if (entry.event() instanceof InstanceEvent.InputsRecorded recorded) {
      close(
          recorded.attempt(),
          () ->
              HistoryFaultException.blaming(
                  entry.row(), () -> contents.inputs(recorded.inputs()).values()));
    } else if (entry.event() instanceof InstanceEvent.Ending ending) {
      close(ending.attempt(), () -> Value.Dict.EMPTY);
    }
  }

  void finish() {
    List.copyOf(open.keySet()).forEach(attempt -> close(attempt, () -> Value.Dict.EMPTY));
  }

  private Map<String, Expression> writtenInputs(
      InstanceEvent.OperationStarted started, Deployment deployment) {
    StepId id = started.step();
    Schedule schedule =
        contents.schedule(deployment.latest().orElseThrow().phases().get(id.phase()).schedule());
    Step step = schedule.segments().get(id.segment()).steps().get(id.index());
    Digest topology =
        PlanRevision.of(step).map(PlanRevision::topology).orElse(deployment.topology());
    return ResolvedOperation.of(
            contents.layout(topology), started.operation().instanceId(), (Step.RunOperation) step)
        .inputs();
  }

  private void close(AttemptId attempt, Supplier<Value.Dict> recorded) {
    Open ended = open.remove(attempt);
    if (ended == null) {
      return;
    }
    Value.Dict computed = recorded.get();
    Map<String, Value> values = new LinkedHashMap<>();
    List<String> unknown = new ArrayList<>();
    ended
        .written()
        .forEach(
            (name, input) ->
                (input instanceof Expression.Literal literal
                        ? Optional.of(literal.value())
                        : computed.get(name))
                    .ifPresentOrElse(
                        value ->
                            values.put(name, disclosure.maskedInput(ValuePath.of(name), value)),
                        () -> unknown.add(name)));
    reader.accept(new AttemptInputs(ended.start(), new Value.Dict(values), unknown));
  }
}
