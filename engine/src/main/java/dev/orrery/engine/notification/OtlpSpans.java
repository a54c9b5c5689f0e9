package dev.orrery.engine.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.OperationRef;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Executions and attempts as spans. Ids follow from the journal, so a repeat has the same ones. */
final class OtlpSpans {
  /** A page of spans must stay well below what a collector takes in one request. */
  private static final int LONGEST_MESSAGE = 1000;

  private OtlpSpans() {}

  static byte[] request(String serviceName, List<Span> spans) {
    return ExportTraceServiceRequest.newBuilder()
        .addResourceSpans(
            ResourceSpans.newBuilder()
                .setResource(Resource.newBuilder().addAttributes(text("service.name", serviceName)))
                .addScopeSpans(
                    ScopeSpans.newBuilder()
                        .setScope(InstrumentationScope.newBuilder().setName("dev.orrery"))
                        .addAllSpans(spans)))
        .build()
        .toByteArray();
  }

  /** The run that the deployment's latest execution has just ended. */
  static Span ofExecution(Deployment ended, Instant start) {
    Execution execution = ended.latest().orElseThrow();
    ExecutionInfo info = ended.latestInfo();
    Span.Builder span =
        span(ended, info.workflowId(), start, info.endedAt().orElseThrow())
            .setSpanId(runId(info.id(), execution.run().resumes()))
            .addAttributes(text("orrery.blueprint.id", info.blueprintId()))
            .addAttributes(text("orrery.execution.status", info.status().label()))
            .addAttributes(text("orrery.execution.created_by", info.createdBy()));
    if (execution.run().resumes() > 0) {
      span.setParentSpanId(runId(info.id(), 0));
    }
    info.causedBy()
        .ifPresent(
            cause ->
                span.addLinks(
                    Span.Link.newBuilder().setTraceId(traceId(cause)).setSpanId(runId(cause, 0))));
    if (info.status() == ExecutionStatus.FAILED) {
      span.setStatus(error(info.error()));
    }
    return span.build();
  }

  static Span ofAttempt(
      Deployment during, InstanceEvent.OperationStarted start, InstanceEvent.Ending end) {
    Execution execution = during.latest().orElseThrow();
    OperationRef operation = start.operation();
    AttemptId attempt = start.attempt();
    Span.Builder span =
        span(during, operation.shortName(), start.at(), end.at())
            .setSpanId(
                hash(
                    8,
                    attempt.step().idempotencyKey(execution.id()),
                    operation.runnerId(),
                    attempt.number()))
            .setParentSpanId(runId(execution.id(), execution.run().resumes()))
            .addAttributes(text("orrery.operation.name", operation.name()))
            .addAttributes(text("orrery.node_instance.id", operation.instanceId()))
            .addAttributes(
                KeyValue.newBuilder()
                    .setKey("orrery.attempt.number")
                    .setValue(AnyValue.newBuilder().setIntValue(attempt.number())))
            .addAttributes(
                text(
                    "orrery.attempt.ending", end.summary().kind().name().toLowerCase(Locale.ROOT)));
    operation
        .relationship()
        .ifPresent(
            across ->
                span.addAttributes(text("orrery.relationship.target_id", across.targetId()))
                    .addAttributes(text("orrery.relationship.side", across.side().label())));
    if (end.summary().cause().isPresent() && !(end instanceof InstanceEvent.OperationAwaiting)) {
      span.setStatus(error(end.summary().cause()));
    }
    return span.build();
  }

  private static Span.Builder span(Deployment deployment, String name, Instant start, Instant end) {
    ExecutionSpec spec = deployment.latest().orElseThrow().spec();
    return Span.newBuilder()
        .setTraceId(traceId(spec.executionId()))
        .setName(name)
        .setKind(Span.SpanKind.SPAN_KIND_INTERNAL)
        .setStartTimeUnixNano(Duration.between(Instant.EPOCH, start).toNanos())
        .setEndTimeUnixNano(Duration.between(Instant.EPOCH, end).toNanos())
        .addAttributes(text("orrery.deployment.id", deployment.id()))
        .addAttributes(text("orrery.execution.id", spec.executionId()))
        .addAttributes(text("orrery.workflow.id", spec.workflowId()));
  }

  private static ByteString traceId(String executionId) {
    return hash(16, executionId);
  }

  private static ByteString runId(String executionId, int resumes) {
    return hash(8, executionId, resumes);
  }

  private static ByteString hash(int bytes, Object... parts) {
    return ByteString.copyFrom(
        Digest.newHash().digest(StringUtils.join(parts, ' ').getBytes(UTF_8)), 0, bytes);
  }

  private static Status.Builder error(Optional<String> message) {
    return Status.newBuilder()
        .setCode(Status.StatusCode.STATUS_CODE_ERROR)
        .setMessage(StringUtils.abbreviate(message.orElse(""), LONGEST_MESSAGE));
  }

  private static KeyValue text(String key, String value) {
    return KeyValue.newBuilder()
        .setKey(key)
        .setValue(AnyValue.newBuilder().setStringValue(value))
        .build();
  }
}
