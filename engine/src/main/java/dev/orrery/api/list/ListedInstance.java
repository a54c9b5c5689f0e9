package dev.orrery.api.list;

import dev.orrery.api.NodeInstanceInfo;

/**
 * A node instance in a list.
 *
 * @param createdBy who created its deployment
 */
public record ListedInstance(NodeInstanceInfo info, String createdBy) {}
