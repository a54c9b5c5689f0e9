package dev.orrery.api.update;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Asks for a deployment to be updated. With neither a blueprint nor files it keeps its blueprint.
 *
 * @param blueprintId an uploaded blueprint; together with {@code files}, the id to upload them as
 * @param files a blueprint on disk. Unless it is given an id, it is uploaded under the
 *     deployment's, with a suffix if someone has uploaded another blueprint under that.
 * @param inputs merged over the stored ones
 * @param reinstallList the ids of instances to reinstall whether or not they change
 * @param taskRetries as in {@link ExecutionRequest}
 * @param taskRetryInterval as in {@link ExecutionRequest}
 */
public record UpdateRequest(
    String deploymentId,
    Optional<String> blueprintId,
    Optional<Bundle> files,
    Arguments inputs,
    Set<UpdateOption> options,
    List<String> reinstallList,
    Optional<Integer> taskRetries,
    Optional<Duration> taskRetryInterval,
    String requestedBy) {

  public UpdateRequest {
    options = Set.copyOf(options);
    reinstallList = List.copyOf(reinstallList);
    Objects.requireNonNull(requestedBy, "requestedBy");
  }

  /** A request that changes nothing yet. */
  public static UpdateRequest of(String deploymentId, String requestedBy) {
    return new UpdateRequest(
        deploymentId,
        Optional.empty(),
        Optional.empty(),
        Arguments.none(),
        Set.of(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        requestedBy);
  }

  public UpdateRequest withBlueprintId(String id) {
    return new UpdateRequest(
        deploymentId,
        Optional.of(id),
        files,
        inputs,
        options,
        reinstallList,
        taskRetries,
        taskRetryInterval,
        requestedBy);
  }

  public UpdateRequest withFiles(Bundle bundle) {
    return new UpdateRequest(
        deploymentId,
        blueprintId,
        Optional.of(bundle),
        inputs,
        options,
        reinstallList,
        taskRetries,
        taskRetryInterval,
        requestedBy);
  }

  public UpdateRequest withInputs(Arguments given) {
    return new UpdateRequest(
        deploymentId,
        blueprintId,
        files,
        given,
        options,
        reinstallList,
        taskRetries,
        taskRetryInterval,
        requestedBy);
  }

  public UpdateRequest withOptions(UpdateOption... chosen) {
    return new UpdateRequest(
        deploymentId,
        blueprintId,
        files,
        inputs,
        Set.copyOf(List.of(chosen)),
        reinstallList,
        taskRetries,
        taskRetryInterval,
        requestedBy);
  }

  public UpdateRequest withReinstallList(List<String> instanceIds) {
    return new UpdateRequest(
        deploymentId,
        blueprintId,
        files,
        inputs,
        options,
        instanceIds,
        taskRetries,
        taskRetryInterval,
        requestedBy);
  }

  public UpdateRequest withTaskRetries(int retries) {
    return new UpdateRequest(
        deploymentId,
        blueprintId,
        files,
        inputs,
        options,
        reinstallList,
        Optional.of(retries),
        taskRetryInterval,
        requestedBy);
  }

  public UpdateRequest withTaskRetryInterval(Duration interval) {
    return new UpdateRequest(
        deploymentId,
        blueprintId,
        files,
        inputs,
        options,
        reinstallList,
        taskRetries,
        Optional.of(interval),
        requestedBy);
  }
}
