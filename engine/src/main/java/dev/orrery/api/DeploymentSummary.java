package dev.orrery.api;

import java.util.Optional;

/**
 * A deployment, with what else a list can tell without reading its journal.
 *
 * @param topology changes whenever its plan, inputs or set of instances do
 * @param latestStatus that of the execution that started last
 */
public record DeploymentSummary(
    DeploymentInfo info, Digest topology, Optional<ExecutionStatus> latestStatus) {}
