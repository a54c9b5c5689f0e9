package dev.orrery.api.list;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.update.InstanceRevision;

/**
 * A node instance in a list.
 *
 * @param createdBy who created its deployment
 */
public record ListedInstance(NodeInstanceInfo info, String createdBy, InstanceRevision revision) {}
