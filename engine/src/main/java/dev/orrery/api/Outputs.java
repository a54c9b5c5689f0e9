package dev.orrery.api;

import dev.orrery.dsl.api.value.Value;
import java.util.SortedMap;

/**
 * A deployment's outputs or capabilities.
 *
 * @param values by name, with what is {@linkplain Sensitives sensitive} marked; null for one that
 *     could not be evaluated
 * @param errors by name, why each of those could not
 */
public record Outputs(Value.Dict values, SortedMap<String, String> errors) {}
