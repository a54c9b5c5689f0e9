package dev.orrery.persistence.store;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.persistence.store.RecordTable.Column;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** How the catalog's records lie in their rows. */
final class CatalogTables {
  static final RecordTable<BlueprintInfo> BLUEPRINTS =
      new RecordTable<>(
          "blueprints",
          "id",
          BlueprintInfo::id,
          List.of(
              new Column<>("main_file", BlueprintInfo::mainFile),
              new Column<>("description", BlueprintInfo::description),
              new Column<>("plan_digest", blueprint -> blueprint.plan().hex()),
              new Column<>("files_digest", blueprint -> blueprint.files().hex()),
              new Column<>("uploaded_for", BlueprintInfo::uploadedFor),
              new Column<>("created_by", BlueprintInfo::createdBy),
              new Column<>("created_at", blueprint -> blueprint.createdAt().toEpochMilli())),
          row ->
              new BlueprintInfo(
                  row.getString("id"),
                  row.getString("main_file"),
                  Optional.ofNullable(row.getString("description")),
                  new Digest(row.getString("plan_digest")),
                  new Digest(row.getString("files_digest")),
                  Optional.ofNullable(row.getString("uploaded_for")),
                  row.getString("created_by"),
                  ColumnCodecs.instant(row, "created_at")));

  static final RecordTable<DeploymentSummary> DEPLOYMENTS =
      new RecordTable<>(
          "deployments",
          "id",
          each -> each.info().id(),
          List.of(
              new Column<>("blueprint_id", each -> each.info().blueprintId()),
              new Column<>("display_name", each -> each.info().displayName()),
              new Column<>("labels", each -> ColumnCodecs.labelsJson(each.info().labels())),
              new Column<>("state", each -> each.info().state().label()),
              new Column<>("created_by", each -> each.info().createdBy()),
              new Column<>("created_at", each -> each.info().createdAt().toEpochMilli()),
              new Column<>("updated_at", each -> each.info().updatedAt().toEpochMilli()),
              new Column<>("topology_digest", each -> each.topology().hex()),
              new Column<>(
                  "latest_status", each -> each.latestStatus().map(ExecutionStatus::label))),
          row ->
              new DeploymentSummary(
                  new DeploymentInfo(
                      row.getString("id"),
                      row.getString("blueprint_id"),
                      row.getString("display_name"),
                      ColumnCodecs.labels(row.getString("labels")),
                      ColumnCodecs.labelled(DeploymentState.class, row.getString("state")),
                      row.getString("created_by"),
                      ColumnCodecs.instant(row, "created_at"),
                      ColumnCodecs.instant(row, "updated_at")),
                  new Digest(row.getString("topology_digest")),
                  Optional.ofNullable(row.getString("latest_status"))
                      .map(label -> ColumnCodecs.labelled(ExecutionStatus.class, label))));

  static final RecordTable<ExecutionInfo> EXECUTIONS =
      new RecordTable<>(
          "executions",
          "ordering",
          ExecutionInfo::id,
          List.of(
              new Column<>("deployment_id", ExecutionInfo::deploymentId),
              new Column<>("blueprint_id", ExecutionInfo::blueprintId),
              new Column<>("workflow_id", ExecutionInfo::workflowId),
              new Column<>("parameters", execution -> ValueJson.write(execution.parameters())),
              new Column<>("status", execution -> execution.status().label()),
              new Column<>("has_ended", execution -> execution.status().hasEnded()),
              new Column<>("error", ExecutionInfo::error),
              new Column<>("failures", execution -> ColumnCodecs.json(execution.failures())),
              new Column<>("created_by", ExecutionInfo::createdBy),
              new Column<>("caused_by", ExecutionInfo::causedBy),
              new Column<>("created_at", execution -> execution.createdAt().toEpochMilli()),
              new Column<>(
                  "started_at", execution -> execution.startedAt().map(Instant::toEpochMilli)),
              new Column<>(
                  "ended_at", execution -> execution.endedAt().map(Instant::toEpochMilli))),
          row ->
              new ExecutionInfo(
                  row.getString("id"),
                  row.getString("deployment_id"),
                  row.getString("blueprint_id"),
                  row.getString("workflow_id"),
                  (Value.Dict) ValueJson.parse(row.getString("parameters")),
                  ColumnCodecs.labelled(ExecutionStatus.class, row.getString("status")),
                  Optional.ofNullable(row.getString("error")),
                  ColumnCodecs.failures(row.getString("failures")),
                  row.getString("created_by"),
                  Optional.ofNullable(row.getString("caused_by")),
                  ColumnCodecs.instant(row, "created_at"),
                  ColumnCodecs.optionalInstant(row, "started_at"),
                  ColumnCodecs.optionalInstant(row, "ended_at")));

  private CatalogTables() {}
}
