package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import java.util.Optional;

/**
 * What one requirement asks for: its definition, narrowed by its assignment.
 *
 * @param named the template that it names
 * @param capabilityName the capability that it names, where that is no type
 */
record Need(
    String name,
    Span span,
    Optional<Template> named,
    Optional<String> nodeType,
    Optional<String> capabilityType,
    Optional<String> capabilityName,
    Type relationship,
    Optional<String> relationshipTemplate,
    NodeFilter filter) {}
