package dev.orrery.dsl.api.plan;

/** One instance of the scaling group with this name. */
public record GroupInstance(String name, String id) {}
