package dev.orrery.engine.service;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Storage;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the execution that a key stands for, and tells a repeated request from another. */
record IdempotencyKeys(Storage storage) {
  /** A deployment that is created again under its id knows none of the earlier keys. */
  String executionIdFor(String key, String deploymentId) {
    Instant life =
        storage
            .catalog()
            .deployment(deploymentId)
            .orElseThrow(() -> Deployment.missing(deploymentId))
            .createdAt();
    return UUID.nameUUIDFromBytes(
            (deploymentId + "/" + life.toEpochMilli() + "/" + key).getBytes(StandardCharsets.UTF_8))
        .toString();
  }

  /**
   * Defaults are left out, since they may change between a request and its repeat.
   *
   * @param parameters as they are stored, so that no sensitive value can be guessed from this
   */
  static Digest digestOf(ExecutionRequest request, Value.Dict parameters) {
    Map<String, Value> given = new TreeMap<>(parameters.entries());
    given.keySet().retainAll(request.parameters().typedBy(Map.of()).entries().keySet());
    String text =
        String.join(
            "\n",
            request.workflowId(),
            ValueJson.write(sorted(new Value.Dict(given))),
            request.taskRetries().map(String::valueOf).orElse(""),
            request.taskRetryInterval().map(String::valueOf).orElse(""),
            request.force() + request.timeLimit().map(limit -> "\n" + limit).orElse(""));
    return Digest.of(text.getBytes(StandardCharsets.UTF_8));
  }

  private static Value sorted(Value value) {
    if (value instanceof Value.Dict dict) {
      Map<String, Value> entries = new TreeMap<>(dict.entries());
      entries.replaceAll((key, entry) -> sorted(entry));
      return new Value.Dict(entries);
    }
    return value instanceof Value.Items items
        ? new Value.Items(items.values().stream().map(IdempotencyKeys::sorted).toList())
        : value;
  }

  /** A child's request is the engine's own, and is made anew from values that may have changed. */
  static boolean applyTo(ExecutionRequest request) {
    return request.idempotencyKey().isPresent() && request.causedBy().isEmpty();
  }

  /**
   * Refuses the request unless it asks for what the execution of its key was asked to do.
   *
   * @param parameters the request's, as they would be stored
   */
  void requireRepeat(
      ExecutionRequest request, String id, Deployment state, Supplier<Value.Dict> parameters) {
    Optional<ExecutionSpec> first =
        Stream.concat(state.remembered().map(Execution::spec), state.queue().stream())
            .filter(spec -> spec.executionId().equals(id))
            .findAny()
            .or(() -> earlierSpec(request.deploymentId(), id));
    Optional<String> other =
        first.isPresent()
            ? first
                .filter(spec -> !asksFor(spec, request, parameters))
                .map(ExecutionSpec::workflowId)
            : storage
                .catalog()
                .execution(id)
                .filter(archived -> !asksFor(archived, request, parameters))
                .map(ExecutionInfo::workflowId);
    if (other.isPresent()) {
      throw new Refusal(
          Refusal.Code.IDEMPOTENCY_KEY_REUSED,
          "the idempotency key '%s' was used for another request, which started the execution %s of '%s'"
              .formatted(request.idempotencyKey().orElseThrow(), id, other.get()));
    }
  }

  /** A spec of format 1 has no digest, so its parameters stand in for one. */
  private static boolean asksFor(
      ExecutionSpec first, ExecutionRequest request, Supplier<Value.Dict> parameters) {
    return first.workflowId().equals(request.workflowId())
        && first
            .request()
            .orElseGet(() -> digestOf(request, first.parameters()))
            .equals(digestOf(request, parameters.get()));
  }

  /** Of an archived execution, only its row in the list is left. */
  private static boolean asksFor(
      ExecutionInfo first, ExecutionRequest request, Supplier<Value.Dict> parameters) {
    return first.workflowId().equals(request.workflowId())
        && digestOf(request, first.parameters()).equals(digestOf(request, parameters.get()));
  }

  private Optional<ExecutionSpec> earlierSpec(String deploymentId, String id) {
    List<ExecutionSpec> specs = new ArrayList<>();
    storage
        .history()
        .readStream(
            StreamNames.ofDeployment(deploymentId),
            0,
            row -> {
              if (row.payload().contains(id)
                  && JournalEntry.read(row) instanceof JournalEntry.OfDeployment own) {
                if (own.event() instanceof DeploymentEvent.ExecutionStarted started) {
                  specs.add(started.order());
                } else if (own.event() instanceof DeploymentEvent.ExecutionQueued queued) {
                  specs.add(queued.order());
                }
              }
            });
    return specs.stream().filter(spec -> spec.executionId().equals(id)).findAny();
  }
}
