package dev.orrery.api.update;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;

/** An update whose start is journaled. {@link Executions#drive} waits for its end. */
public record StartedUpdate(UpdatePreview preview, ExecutionInfo execution) {}
