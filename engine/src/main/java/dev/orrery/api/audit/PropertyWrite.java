package dev.orrery.api.audit;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;

/**
 * A runtime property took a new value.
 *
 * @param value none if it was removed
 * @param event names the operation, which the other end of a relationship may have run, with its
 *     attempt, execution and user. It has no operation if a workflow set the value outright
 * @param inherited what of the value a proxy took from other deployments
 */
public record PropertyWrite(
    Optional<Value> value, AuditEvent event, String workflowId, List<Inheritance> inherited) {}
