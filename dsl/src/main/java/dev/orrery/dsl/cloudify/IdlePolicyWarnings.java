package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Set;

/** Warns of a group's own policies and triggers, which need metrics that nothing collects. */
final class IdlePolicyWarnings {
  private IdlePolicyWarnings() {}

  static void check(Yaml blueprint, DiagnosticReport report) {
    for (Yaml.Entry group : blueprint.get("groups").entries()) {
      for (Yaml.Entry policy : group.get("policies").entries()) {
        Set<String> triggers = policy.get("triggers").names();
        String more =
            triggers.isEmpty() ? "" : ", nor will its triggers: " + MessageText.some(triggers);
        String message =
            "the policy '%s' of the group '%s' will not fire%s"
                .formatted(policy.name(), group.name(), more);
        report.add(
            Diagnostic.warning("idle-policy", policy.span(), message)
                .withHint("nothing collects metrics; have your monitoring start the workflow"));
      }
    }
  }
}
