package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Policy;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.ScalingGroup;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads the policies that make groups scale. */
final class ScalingPolicies {
  private static final String SCALING = "cloudify.policies.scaling";

  /**
   * What the section says.
   *
   * @param scalingGroups the targets, still with all their members
   */
  record Result(Map<String, Policy> policies, Map<String, ScalingGroup> scalingGroups) {}

  private ScalingPolicies() {}

  static Result resolve(
      Yaml section,
      Map<String, Group> groups,
      ExpressionReader expressions,
      DiagnosticReport report) {
    Map<String, Policy> policies = new LinkedHashMap<>();
    Map<String, ScalingGroup> scalingGroups = new LinkedHashMap<>();
    for (Yaml.Entry policy : section.entries()) {
      Yaml type = policy.get("type");
      if (type.text().isPresent() && !type.isText(SCALING)) {
        String message = "the policy type '" + type.display() + "' is not supported here";
        report.add(
            Diagnostic.error("unsupported-policy", type.span(), message)
                .withCode(204)
                .withHint("only " + SCALING + " is; others go under a group's own 'policies'"));
      }
      Yaml written = policy.get("targets");
      if (!written.isNull() && written.items().isEmpty()) {
        String message = "the policy '" + policy.name() + "' needs at least one target";
        report.add(
            Diagnostic.error("no-targets", written.span(), message)
                .withCode(206)
                .withHint("name a group"));
      }
      Scaling scaling = new InstanceCountReader(expressions, report).read(policy.get("properties"));
      List<String> targets = new ArrayList<>();
      for (Yaml target : written.items()) {
        UnknownNameError.check(target, "group", 205, groups.keySet(), report)
            .ifPresent(targets::add);
      }
      for (String target : targets) {
        List<String> members = Objects.requireNonNull(groups.get(target)).members();
        scalingGroups.put(target, new ScalingGroup(members, scaling));
      }
      Map<String, Expression> counts = new LinkedHashMap<>();
      counts.put("default_instances", scaling.defaultInstances());
      counts.put("min_instances", scaling.minInstances());
      counts.put("max_instances", scaling.maxInstances());
      policies.put(policy.name(), new Policy(SCALING, targets, counts));
    }
    return new Result(policies, scalingGroups);
  }
}
