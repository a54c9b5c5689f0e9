package dev.orrery.api.list;

import dev.orrery.api.Digest;
import java.util.Optional;

/**
 * A node of a deployment, in a list.
 *
 * @param topology the digest of the deployment's topology, which has the rest
 * @param createdBy who created the deployment
 */
public record ListedNode(
    String id,
    String type,
    String deploymentId,
    String blueprintId,
    Digest topology,
    int instances,
    Optional<String> firstInstanceId,
    String createdBy) {}
