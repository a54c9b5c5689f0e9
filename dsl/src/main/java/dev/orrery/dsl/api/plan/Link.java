package dev.orrery.dsl.api.plan;

/**
 * One instance's end of a relationship.
 *
 * @param relationship an index into {@link Node#relationships()}
 * @param targetId the instance at the other end
 */
public record Link(int relationship, String targetId) {}
