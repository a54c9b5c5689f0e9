package dev.orrery.dsl.api;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.plan.Plan;

/** A plan, with all that was read to make it. */
public record Compiled(Plan plan, Sources sources) {}
