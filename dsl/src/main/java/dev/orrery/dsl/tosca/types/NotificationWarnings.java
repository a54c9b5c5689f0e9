package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;

/** Notifications are valid, and nothing sends them. */
public final class NotificationWarnings {
  private NotificationWarnings() {}

  public static void warnOf(Yaml anInterface, DiagnosticReport report) {
    for (Yaml.Entry each : anInterface.get("notifications").entries()) {
      if (!each.get("implementation").isNull()) {
        report.warning(
            "idle-notification",
            each.span(),
            "the notification '%s' will never run: Orrery receives none",
            each.name());
      }
    }
  }
}
