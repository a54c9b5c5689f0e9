package dev.orrery.api;

import dev.orrery.dsl.api.plan.Parameter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A workflow that can be started.
 *
 * @param parameters what it takes, with the defaults that the deployment's blueprint gives
 */
public record WorkflowInfo(String id, Map<String, Parameter> parameters) {
  public WorkflowInfo {
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
  }
}
