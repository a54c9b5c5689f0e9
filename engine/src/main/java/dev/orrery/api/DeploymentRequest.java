package dev.orrery.api;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Says what a deployment should be. It is immutable: each {@code with} method gives a copy. */
public final class DeploymentRequest {
  private final String id;
  private String requestedBy;
  private Arguments inputs = Arguments.none();
  private List<Label> labels = List.of();
  private Optional<String> displayName = Optional.empty();

  private DeploymentRequest(String id, String requestedBy) {
    this.id = Objects.requireNonNull(id, "id");
    this.requestedBy = Objects.requireNonNull(requestedBy, "requestedBy");
  }

  /** A request with no inputs, which the journal will say that this caller made. */
  public static DeploymentRequest of(String id, String requestedBy) {
    return new DeploymentRequest(id, requestedBy);
  }

  private DeploymentRequest with(Consumer<DeploymentRequest> change) {
    DeploymentRequest copy = new DeploymentRequest(id, requestedBy);
    copy.inputs = inputs;
    copy.labels = labels;
    copy.displayName = displayName;
    change.accept(copy);
    return copy;
  }

  /** The same request, in another name. */
  public DeploymentRequest withRequestedBy(String name) {
    return with(copy -> copy.requestedBy = Objects.requireNonNull(name, "name"));
  }

  public DeploymentRequest withInputs(Arguments given) {
    return with(copy -> copy.inputs = given);
  }

  /** Beside those that the blueprint gives. */
  public DeploymentRequest withLabels(List<Label> given) {
    return with(copy -> copy.labels = List.copyOf(given));
  }

  /** In place of the one that the blueprint gives. */
  public DeploymentRequest withDisplayName(String name) {
    return with(copy -> copy.displayName = Optional.of(name));
  }

  public String id() {
    return id;
  }

  public String requestedBy() {
    return requestedBy;
  }

  public Arguments inputs() {
    return inputs;
  }

  public List<Label> labels() {
    return labels;
  }

  public Optional<String> displayName() {
    return displayName;
  }
}
