package dev.orrery.dsl.api.plan;

/**
 * Why a valid plan cannot be deployed.
 *
 * @param name that of the diagnostic, such as {@code unmatched-requirement}
 */
public record Obstacle(String name, String nodeId, String message) {}
