package dev.orrery.api;

import dev.orrery.api.audit.Archive;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.RevisionInfo;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Deployments and their node instances. */
public interface Deployments {
  /** Makes a deployment of an uploaded blueprint. Nothing runs yet. */
  CompletionStage<DeploymentInfo> create(String blueprintId, DeploymentRequest request);

  /**
   * Makes a deployment match these files and inputs; safe to repeat. It uploads the blueprint under
   * the deployment's id and creates the deployment if there is none. One that exists adopts changed
   * scripts and resources at any time, and a changed plan or changed inputs while no instance is
   * live. Wrong files or inputs fail with {@link InvalidInput} and store nothing.
   */
  CompletionStage<Accepted<DeploymentInfo>> apply(Bundle bundle, DeploymentRequest request);

  /** The same, with no labels or display name but the blueprint's. */
  default CompletionStage<Accepted<DeploymentInfo>> apply(
      String id, Bundle bundle, Arguments inputs, @RequestedBy String requestedBy) {
    return apply(bundle, DeploymentRequest.of(id, requestedBy).withInputs(inputs));
  }

  /** Adds those of the labels that the deployment lacks, at any time. */
  CompletionStage<DeploymentInfo> addLabels(
      String id, List<Label> labels, @RequestedBy String requestedBy);

  /** Removes those of the labels that it has. */
  CompletionStage<DeploymentInfo> removeLabels(
      String id, List<Label> labels, @RequestedBy String requestedBy);

  /** Leaves it with these labels and no others. */
  CompletionStage<DeploymentInfo> replaceLabels(
      String id, List<Label> labels, @RequestedBy String requestedBy);

  /**
   * What {@link #update} would do now. It stores nothing, and refuses what that would, except that
   * the deployment may be busy.
   */
  CompletionStage<Accepted<UpdatePreview>> previewUpdate(UpdateRequest request);

  /**
   * Starts the {@code update} workflow, and completes once that is journaled. Wrong files or inputs
   * fail with {@link InvalidInput} and store nothing.
   */
  CompletionStage<Accepted<StartedUpdate>> update(UpdateRequest request);

  /** The same, with another environment for its scripts. */
  default CompletionStage<Accepted<StartedUpdate>> update(
      UpdateRequest request, CommandEnvironment environment) {
    throw new UnsupportedOperationException("this engine has only its own environment");
  }

  /** Each plan, with its inputs and files, that the deployment has had, oldest first. */
  default CompletionStage<List<RevisionInfo>> revisions(String id) {
    throw new UnsupportedOperationException("this engine numbers no revisions");
  }

  /** By instance id, the revision that each is at, and whether it is stale. */
  default CompletionStage<Map<String, InstanceRevision>> instanceRevisions(String id) {
    throw new UnsupportedOperationException("this engine numbers no revisions");
  }

  /** As {@link #previewUpdate}, with further settings. */
  default CompletionStage<Accepted<UpdatePreview>> previewUpdateWith(
      UpdateRequest request, UpdateSettings settings) {
    throw new UnsupportedOperationException("this engine's updates take no settings");
  }

  /** As {@link #update}, with further settings. */
  default CompletionStage<Accepted<StartedUpdate>> updateWith(
      UpdateRequest request, UpdateSettings settings) {
    throw new UnsupportedOperationException("this engine's updates take no settings");
  }

  /** The same, with another environment for its scripts. */
  default CompletionStage<Accepted<StartedUpdate>> updateWith(
      UpdateRequest request, UpdateSettings settings, CommandEnvironment environment) {
    throw new UnsupportedOperationException("this engine has only its own environment");
  }

  CompletionStage<List<DeploymentInfo>> list();

  CompletionStage<DeploymentInfo> get(String id);

  CompletionStage<List<DeploymentSummary>> summaries();

  CompletionStage<DeploymentSummary> summary(String id);

  /** How many of its instances are up, unavailable and drifted, as of its last execution's end. */
  default CompletionStage<DeploymentHealth> health(String id) {
    return instances(id).thenApply(DeploymentHealth::of);
  }

  /** The deployment's plan, inputs and instances. */
  CompletionStage<Topology> topology(String id);

  /** The outputs, evaluated now. */
  CompletionStage<Outputs> outputs(String id);

  /** The capabilities, evaluated now. */
  CompletionStage<Outputs> capabilities(String id);

  /**
   * Evaluates the intrinsic functions in these values, as it does those in outputs.
   *
   * @param self the node instance that {@code SELF} means
   */
  default CompletionStage<Outputs> evaluate(String id, Value.Dict values, Optional<String> self) {
    throw new UnsupportedOperationException("this engine evaluates only outputs and capabilities");
  }

  CompletionStage<List<NodeInstanceInfo>> instances(String id);

  /** One of them. It takes no longer in a large deployment than in a small one. */
  default CompletionStage<NodeInstanceInfo> instance(String id, String instanceId) {
    return instances(id)
        .thenApply(
            all ->
                all.stream()
                    .filter(each -> each.id().equals(instanceId))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            Refusal.notFound(
                                "there is no node instance '%s'".formatted(instanceId))));
  }

  /** Runs the workflow {@code edit_instance} to its end. Refused while the deployment is busy. */
  CompletionStage<ExecutionInfo> edit(InstanceEdit edit);

  /** Which deployments use which. */
  CompletionStage<List<Dependency>> dependencies();

  /**
   * Deletes a deployment. Its history stays in the journal. Refused while an execution has not
   * ended, and, unless forced, while an instance is live or another deployment uses it.
   */
  CompletionStage<Void> delete(String id, boolean force, @RequestedBy String requestedBy);

  /**
   * Removes a deleted deployment's history, log lines, data key and working folders, for good. Its
   * blueprint's files stay. So does an act that says who asked.
   */
  CompletionStage<Void> purge(String id, @RequestedBy String requestedBy);

  /**
   * One step of {@link Archive#create}: journals that a durable file holds the older history. It is
   * refused unless the history verifies and fits the archive.
   */
  default CompletionStage<Void> recordArchive(
      String id, Archive archive, @RequestedBy String requestedBy) {
    throw new UnsupportedOperationException("this engine archives no history");
  }

  /** The step after that: frees what is left of the rows that recorded archives hold. */
  default CompletionStage<Void> freeArchived(String id) {
    throw new UnsupportedOperationException("this engine archives no history");
  }
}
