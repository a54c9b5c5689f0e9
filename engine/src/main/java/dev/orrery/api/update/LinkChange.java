package dev.orrery.api.update;

/**
 * A relationship that an instance which stays installed establishes or unlinks. Instances are named
 * as in {@link InstanceChange}.
 */
public record LinkChange(ChangeKind kind, String source, String type, String target) {}
