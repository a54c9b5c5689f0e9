package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.spi.workflow.BlueprintVersion;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The content that one of a deployment's events names by digest.
 *
 * @param content what auditing needs: plans, topologies, schedules and execution digests
 * @param plan the one that the deployment has from this event on, as it was compiled
 * @param topology the one that the deployment has from this event on
 * @param files the list of the blueprint's files
 */
public record ReferencedContent(
    List<Digest> content,
    Optional<Digest> plan,
    Optional<Digest> topology,
    Optional<Digest> files) {

  static ReferencedContent of(List<Digest> content) {
    return new ReferencedContent(content, Optional.empty(), Optional.empty(), Optional.empty());
  }

  public static ReferencedContent ofTopology(Digest topology) {
    return new ReferencedContent(
        List.of(topology), Optional.empty(), Optional.of(topology), Optional.empty());
  }

  public static ReferencedContent of(Revision revision) {
    return new ReferencedContent(
        List.of(revision.plan(), revision.topology()),
        Optional.of(revision.plan()),
        Optional.of(revision.topology()),
        Optional.of(revision.files()));
  }

  public static ReferencedContent of(PlannedPhase phase) {
    Optional<Digest> plan = phase.blueprint().map(BlueprintVersion::plan);
    return new ReferencedContent(
        Stream.of(Optional.of(phase.schedule()), phase.topology(), plan)
            .flatMap(Optional::stream)
            .toList(),
        plan,
        phase.topology(),
        phase.blueprint().map(BlueprintVersion::files));
  }
}
