package dev.orrery.rest.view;

import dev.orrery.api.Digest;
import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.AttemptInputs;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.BlueprintDifference;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.Differences;
import dev.orrery.api.audit.Fault;
import dev.orrery.api.audit.Inheritance;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.api.audit.Timeline;
import dev.orrery.api.audit.Verification;
import dev.orrery.api.list.ListedAct;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** An audit's answers as JSON. Scripts depend on these shapes. */
public final class AuditViews {
  private AuditViews() {}

  public static FieldTable<AuditEvent> event() {
    return context()
        .text("message", each -> each.activity().message())
        .value("payload", each -> ValueJson.parse(each.row().payload()));
  }

  public static FieldTable<ListedAct> act() {
    FieldTable<Act> fields =
        new FieldTable<Act>()
            .time("time", Act::at)
            .text("kind", Act::kind)
            .text("subject", each -> each.subject().label())
            .text("action", each -> each.action().label())
            .text("id", Act::id)
            .optional("deployment_id", Act::deploymentId)
            .optional("detail", Act::detail)
            .text("requested_by", Act::requestedBy)
            .optional("reason", Act::reason);
    return new FieldTable<ListedAct>()
        .number("position", ListedAct::position)
        .and(fields.via(ListedAct::act));
  }

  public static FieldTable<PropertyWrite> write() {
    return context()
        .via(PropertyWrite::event)
        .text("workflow_id", PropertyWrite::workflowId)
        .value("value", each -> each.value().orElseGet(Value::none))
        .flag("removed", each -> each.value().isEmpty())
        .value("inherited", each -> JsonBuilder.items(each.inherited(), AuditViews::of));
  }

  private static Value.Dict of(Inheritance from) {
    return new JsonBuilder()
        .text("deployment_id", from.deploymentId())
        .text("section", from.section().label())
        .value("path", new Value.Items(from.path().steps()))
        .text("seal", from.seal().map(Digest::hex))
        .value("sources", from.sources().map(all -> JsonBuilder.items(all, AuditViews::of)))
        .build();
  }

  private static Value.Dict of(Inheritance.Source source) {
    return write().of(source.write()).with("property", new Value.Items(source.property().steps()));
  }

  private static FieldTable<AuditEvent> context() {
    FieldTable<AuditEvent> activity = JsonViews.event().via(AuditEvent::activity);
    return new FieldTable<AuditEvent>()
        .number("position", each -> each.row().position())
        .time("time", each -> each.activity().time())
        .text("stream", each -> each.row().stream())
        .number("sequence", each -> each.row().sequence())
        .text("type", each -> each.activity().type())
        .and(activity.only("execution_id"))
        .optional("requested_by", AuditEvent::requestedBy)
        .and(activity.only("node_instance_id", "operation", "source_id", "target_id"))
        .optional("side", each -> JsonViews.across(each.activity()).map(it -> it.side().label()))
        .value("attempt", each -> each.attempt().map(Value::of).orElseGet(Value::none));
  }

  public static Value.Dict of(Snapshot snapshot) {
    return new JsonBuilder()
        .number("position", snapshot.position())
        .time("time", snapshot.time())
        .value("deployment", SharedViews.deployment().of(snapshot.deployment()))
        .value("execution", snapshot.execution().map(JsonViews.execution()::of))
        .list("node_instances", snapshot.instances(), SharedViews.instance()::of)
        .value("outputs", snapshot.outputs().values())
        .value("capabilities", snapshot.capabilities().values())
        .build();
  }

  public static FieldTable<AttemptInputs> inputs() {
    return context()
        .via(AttemptInputs::start)
        .value("inputs", AttemptInputs::values)
        .value("unknown", each -> Value.Items.texts(each.unknown().stream()));
  }

  public static Value.Items of(Differences comparison) {
    return Value.Items.of(
        Stream.concat(
            comparison.values().stream().map(AuditViews::of),
            comparison.blueprint().stream().map(AuditViews::of)));
  }

  public static Value.Dict of(BlueprintDifference difference) {
    JsonBuilder fields =
        new JsonBuilder()
            .text("kind", difference.kind().label())
            .value("node_instance_id", Value.none())
            .value("path", new Value.Items(difference.path().steps()));
    difference.before().ifPresent(value -> fields.value("before", value));
    difference.after().ifPresent(value -> fields.value("after", value));
    return fields.text("diff", difference.textDiff()).text("note", difference.note()).build();
  }

  public static Value.Dict of(Difference difference) {
    JsonBuilder fields =
        new JsonBuilder()
            .text("kind", difference.kind().label())
            .text("node_instance_id", difference.instanceId())
            .value("path", new Value.Items(difference.path().steps()));
    difference.before().ifPresent(value -> fields.value("before", value));
    difference.after().ifPresent(value -> fields.value("after", value));
    return fields.build();
  }

  public static Value.Dict of(Verification verification) {
    return new JsonBuilder()
        .flag("ok", verification.fault().isEmpty())
        .number("events", verification.events())
        .number("seals", verification.seals())
        .text("digest", verification.latestSeal().map(Digest::hex))
        .number("unsealed_events", verification.unsealedEvents())
        .value("fault", verification.fault().map(AuditViews::of))
        .build();
  }

  public static Value.Dict of(StoreVerification verification) {
    return new JsonBuilder()
        .flag("ok", verification.faults().isEmpty())
        .number("deployments", verification.deployments())
        .number("events", verification.events())
        .number("acts", verification.acts())
        .text("digest", verification.digest().hex())
        .list(
            "removals",
            verification.removals(),
            act ->
                new JsonBuilder()
                    .time("time", act.at())
                    .text("kind", act.kind())
                    .text("deployment_id", act.id())
                    .text("requested_by", act.requestedBy())
                    .build())
        .list(
            "faults",
            verification.faults(),
            each ->
                of(each.fault())
                    .with(
                        "deployment_id", each.deploymentId().map(Value::of).orElseGet(Value::none)))
        .build();
  }

  private static Value.Dict of(Fault fault) {
    Optional<Fault.Range> range = fault.range();
    return new JsonBuilder()
        .text("stream", range.map(Fault.Range::stream))
        .number("first_sequence", range.map(Fault.Range::first))
        .number("last_sequence", range.map(Fault.Range::last))
        .text("problem", fault.problem())
        .build();
  }

  public static Value.Dict of(Timeline timeline) {
    Function<Attempt, Value> view =
        each -> attempt(each).time("start", each.startedAt()).time("end", each.endedAt()).build();
    return new JsonBuilder()
        .value("execution", JsonViews.execution().of(timeline.execution()))
        .list("attempts", timeline.attempts(), view)
        .list("critical_path", timeline.criticalPath(), view)
        .build();
  }

  /** All but its times. */
  public static JsonBuilder attempt(Attempt attempt) {
    OperationRef operation = attempt.operation();
    return new JsonBuilder()
        .text("operation", operation.name())
        .text("node_instance_id", operation.instanceId())
        .text("target_id", operation.relationship().map(OperationRef.Across::targetId))
        .text("side", operation.relationship().map(across -> across.side().label()))
        .number("attempt", attempt.number())
        .text("outcome", attempt.ending().label())
        .text("message", attempt.message());
  }
}
