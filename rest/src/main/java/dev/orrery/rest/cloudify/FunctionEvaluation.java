package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Deployments;
import dev.orrery.api.Outputs;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.Routes;
import java.util.Optional;

/** What {@code _evaluate_functions} does to a node's or an instance's properties. */
final class FunctionEvaluation {
  private FunctionEvaluation() {}

  /** It gives secrets' values, so it needs an operator. */
  static boolean isAskedBy(ApiRequest request) {
    boolean asked = request.parameters().isOn("_evaluate_functions");
    if (asked) {
      Routes.require(Role.OPERATOR, request.who());
    }
    return asked;
  }

  static Value of(
      Value.Dict properties, Deployments deployments, String deploymentId, Optional<String> self) {
    Outputs evaluated = await(deployments.evaluate(deploymentId, properties, self));
    if (!evaluated.errors().isEmpty()) {
      String name = evaluated.errors().firstKey();
      throw new ApiError(
          400,
          "functions_evaluation_error",
          "'%s' has no value: %s".formatted(name, evaluated.errors().get(name)));
    }
    return evaluated.values();
  }
}
