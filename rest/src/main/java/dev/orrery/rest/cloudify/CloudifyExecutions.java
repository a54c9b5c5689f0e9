package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.support.Futures;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Executions as Cloudify has them. Beside the real ones, its clients look for one that made each
 * deployment and one that uploaded each blueprint, and expect a dry run to be listed.
 */
final class CloudifyExecutions {
  /** What stands behind an execution. */
  enum Kind {
    REAL,
    DRY_RUN,
    /** The engine did it at once, with no execution. */
    NOTIONAL
  }

  record Run(ExecutionInfo execution, Kind kind) {}

  private static final String CREATION = "create_deployment_environment";

  private final Orrery engine;
  private final TopologyCache topologies;
  private final CloudifyBlueprints uploads;
  private final Register<ExecutionInfo> dryRuns;

  CloudifyExecutions(
      Orrery engine, TopologyCache topologies, CloudifyBlueprints uploads, Documents documents) {
    this.engine = engine;
    this.topologies = topologies;
    this.uploads = uploads;
    this.dryRuns =
        new Register<>(
            documents,
            "dry-run",
            ExecutionInfo.class,
            ExecutionInfo::id,
            each -> Optional.of(each.deploymentId()));
  }

  static Run real(ExecutionInfo execution) {
    return new Run(execution, Kind.REAL);
  }

  static Run of(CloudifyBlueprints.Upload upload, Role reader) {
    CloudifyBlueprints.Note note = upload.note();
    return notional(
        "upload_blueprint",
        "",
        note.id(),
        note.errorFor(reader),
        note.createdBy(),
        note.createdAt());
  }

  private static Run of(DeploymentSummary deployment) {
    DeploymentInfo info = deployment.info();
    return notional(
        CREATION,
        info.id(),
        info.blueprintId(),
        Optional.empty(),
        info.createdBy(),
        info.createdAt());
  }

  private static Run notional(
      String workflow,
      String deploymentId,
      String blueprintId,
      Optional<String> error,
      String by,
      Instant at) {
    String subject = deploymentId.isEmpty() ? blueprintId : deploymentId;
    String id =
        UUID.nameUUIDFromBytes((workflow + "/" + subject + "/" + at.toEpochMilli()).getBytes(UTF_8))
            .toString();
    return new Run(
        ended(id, deploymentId, blueprintId, workflow, Value.Dict.EMPTY, error, by, at),
        Kind.NOTIONAL);
  }

  private static ExecutionInfo ended(
      String id,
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
        id,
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

  Run noteDryRun(ExecutionInfo simulated, String by) {
    ExecutionInfo noted =
        ended(
            UUID.randomUUID().toString(),
            simulated.deploymentId(),
            simulated.blueprintId(),
            simulated.workflowId(),
            (Value.Dict) Sensitives.mask(simulated.parameters()),
            simulated.error(),
            by,
            Instant.now());
    dryRuns.add(noted);
    return new Run(noted, Kind.DRY_RUN);
  }

  /** Those of these deployments; with none, of all. */
  Stream<Run> of(List<String> deploymentIds) {
    List<DeploymentSummary> deployments = topologies.summaries(deploymentIds);
    Stream<ExecutionInfo> real =
        deploymentIds.isEmpty()
            ? await(engine.executions().list()).stream()
            : deployments.stream()
                .flatMap(
                    each ->
                        Futures.find(engine.executions().list(each.info().id()))
                            .orElse(List.of())
                            .stream());
    return Stream.of(
            deployments.stream().map(CloudifyExecutions::of),
            real.map(CloudifyExecutions::real),
            dryRuns.all().stream().map(each -> new Run(each, Kind.DRY_RUN)))
        .flatMap(each -> each);
  }

  private Optional<Run> find(String id, Role reader) {
    Predicate<Run> wanted = each -> each.execution().id().equals(id);
    return Futures.find(engine.executions().get(id))
        .map(CloudifyExecutions::real)
        .or(() -> dryRuns.get(id).map(each -> new Run(each, Kind.DRY_RUN)))
        .or(() -> uploads.all().map(upload -> of(upload, reader)).filter(wanted).findFirst())
        .or(
            () ->
                topologies.summaries(List.of()).stream()
                    .map(CloudifyExecutions::of)
                    .filter(wanted)
                    .findFirst());
  }

  Run get(String id, Role reader) {
    return find(id, reader)
        .orElseThrow(() -> ApiError.notFound("there is no execution '%s'".formatted(id)));
  }
}
