package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.tosca.types.ToscaType;
import java.util.Optional;

/**
 * What one requirement asks for: its definition, narrowed by its assignment.
 *
 * @param named the template that it names
 * @param capabilityName the capability that it names, where that is no type
 */
record Requirement(
    String name,
    Span span,
    Optional<EntityTemplate> named,
    Optional<String> nodeType,
    Optional<String> capabilityType,
    Optional<String> capabilityName,
    ToscaType relationship,
    Optional<String> relationshipTemplate,
    NodeFilter filter) {}
