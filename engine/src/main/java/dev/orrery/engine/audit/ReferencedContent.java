package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.spi.workflow.BlueprintVersion;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The content that one of a deployment's events names by digest.
 *
 * @param content what auditing needs: plans, topologies, schedules and tallies
 * @param plan the one that the deployment has from this event on, as it was compiled
 * @param topology the one that the deployment has from this event on
 * @param files the list of the blueprint's files
 */
record ReferencedContent(
    List<Digest> content,
    Optional<Digest> plan,
    Optional<Digest> topology,
    Optional<Digest> files) {
  static ReferencedContent by(DeploymentEvent event) {
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      return by(created.revision());
    }
    if (event instanceof DeploymentEvent.DeploymentRevised revised) {
      return by(revised.revision());
    }
    if (event instanceof DeploymentEvent.PhaseStarted started) {
      PlannedPhase phase = started.phase();
      return new ReferencedContent(
          Stream.of(
                  Optional.of(phase.schedule()),
                  phase.topology(),
                  phase.blueprint().map(BlueprintVersion::plan))
              .flatMap(Optional::stream)
              .toList(),
          phase.blueprint().map(BlueprintVersion::plan),
          phase.topology(),
          phase.blueprint().map(BlueprintVersion::files));
    }
    List<Digest> tally =
        event instanceof DeploymentEvent.Sealed seal ? seal.tally().stream().toList() : List.of();
    return new ReferencedContent(tally, Optional.empty(), Optional.empty(), Optional.empty());
  }

  private static ReferencedContent by(Revision revision) {
    return new ReferencedContent(
        List.of(revision.plan(), revision.topology()),
        Optional.of(revision.plan()),
        Optional.of(revision.topology()),
        Optional.of(revision.files()));
  }
}
