package dev.orrery.engine.store.content;

import dev.orrery.dsl.api.value.Value;

/**
 * The values that functions gave an attempt's inputs, with the sensitive parts encrypted.
 *
 * @param deploymentId keeps deployments from sharing this content, so that a purge may remove it
 */
public record StoredInputs(String deploymentId, Value.Dict values) {}
