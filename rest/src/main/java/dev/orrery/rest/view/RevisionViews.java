package dev.orrery.rest.view;

import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.RevisionInfo;
import dev.orrery.dsl.api.value.Value;
import java.util.Optional;

/** The fields of a revision, and those that say which one an instance is at. */
public final class RevisionViews {
  private RevisionViews() {}

  public static FieldTable<RevisionInfo> revision() {
    return new FieldTable<RevisionInfo>()
        .number("revision", RevisionInfo::number)
        .text("blueprint_id", RevisionInfo::blueprintId)
        .value("inputs", RevisionInfo::inputs)
        .value("changes", each -> JsonBuilder.items(each.changes(), Value::of))
        .value("restores", each -> numberOrNull(each.restores()))
        .time("created_at", RevisionInfo::createdAt)
        .text("created_by", RevisionInfo::createdBy)
        .optional("reason", RevisionInfo::reason)
        .text("outcome", each -> each.outcome().label())
        .optional("execution_id", RevisionInfo::executionId);
  }

  public static FieldTable<InstanceRevision> ofInstance() {
    return new FieldTable<InstanceRevision>()
        .value("revision", each -> numberOrNull(each.number()))
        .flag("stale", InstanceRevision::isStale)
        .optional("stale_reason", InstanceRevision::staleBecause);
  }

  private static Value numberOrNull(Optional<Integer> number) {
    return number.map(Long::valueOf).map(Value::of).orElseGet(Value::none);
  }
}
