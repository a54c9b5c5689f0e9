package dev.orrery.dsl.api.plan;

import java.util.Optional;

/** An output or a capability of a deployment. */
public record Output(Expression value, Optional<String> description) {}
