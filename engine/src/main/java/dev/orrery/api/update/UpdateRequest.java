package dev.orrery.api.update;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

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
    return with(copy -> copy.blueprintId = Optional.of(id));
  }

  public UpdateRequest withFiles(Bundle bundle) {
    return with(copy -> copy.files = Optional.of(bundle));
  }

  public UpdateRequest withInputs(Arguments given) {
    return with(copy -> copy.inputs = given);
  }

  public UpdateRequest withOptions(UpdateOption... chosen) {
    return with(copy -> copy.options = Set.copyOf(List.of(chosen)));
  }

  public UpdateRequest withReinstallList(List<String> instanceIds) {
    return with(copy -> copy.reinstallList = instanceIds);
  }

  public UpdateRequest withTaskRetries(int retries) {
    return with(copy -> copy.taskRetries = Optional.of(retries));
  }

  public UpdateRequest withTaskRetryInterval(Duration interval) {
    return with(copy -> copy.taskRetryInterval = Optional.of(interval));
  }

  /** The same request, in another name. */
  public UpdateRequest withRequestedBy(String name) {
    return with(copy -> copy.requestedBy = name);
  }

  private UpdateRequest with(Consumer<Copy> change) {
    Copy copy = new Copy();
    change.accept(copy);
    return new UpdateRequest(
        deploymentId,
        copy.blueprintId,
        copy.files,
        copy.inputs,
        copy.options,
        copy.reinstallList,
        copy.taskRetries,
        copy.taskRetryInterval,
        copy.requestedBy);
  }

  /** The components, while one of them is being changed. */
  private final class Copy {
    Optional<String> blueprintId = blueprintId();
    Optional<Bundle> files = files();
    Arguments inputs = inputs();
    Set<UpdateOption> options = options();
    List<String> reinstallList = reinstallList();
    Optional<Integer> taskRetries = taskRetries();
    Optional<Duration> taskRetryInterval = taskRetryInterval();
    String requestedBy = requestedBy();
  }
}
