package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Map;

/** Reads labels, resource tags and {@code deployment_settings}. */
final class DeploymentSettings {
  private DeploymentSettings() {}

  static Settings resolve(Yaml blueprint, ExpressionReader expressions, DiagnosticReport report) {
    Yaml settings =
        blueprint
            .get("deployment_settings")
            .mapValueAt(
                "default_schedules",
                all -> all.mapValues(each -> DefaultScheduleCheck.normalize(each, report)));
    for (Yaml.Entry setting : settings.entries()) {
      if (setting.name().equals("default_groups")) {
        String message = "deployment groups are not supported, so default_groups has no effect";
        report.add(
            Diagnostic.warning("idle-setting", setting.span(), message)
                .withHint("give the deployment a label"));
      }
    }
    return new Settings(
        labels(blueprint.get("labels"), expressions, report),
        labels(blueprint.get("blueprint_labels"), expressions, report),
        expressions.byName(blueprint.get("resource_tags")),
        expressions.byName(settings));
  }

  private static Map<String, Expression> labels(
      Yaml section, ExpressionReader expressions, DiagnosticReport report) {
    return section.readEach(
        label -> {
          label.get("values").items().forEach(value -> refuseAttribute(value, "a label", report));
          return expressions.of(label.get("values"));
        });
  }

  static void refuseAttribute(Yaml value, String what, DiagnosticReport report) {
    if (value.names().contains("get_attribute")) {
      report.add(
          Diagnostic.error("invalid-call", value.span(), what + " cannot use get_attribute")
              .withCode(1)
              .withHint("it gets its value before any instance has run"));
    }
  }
}
