package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.tosca.syntax.ToscaErrors;
import dev.orrery.dsl.yaml.Yaml;

/** Notifications are valid, and nothing sends them. */
public final class NotificationWarnings {
  private NotificationWarnings() {}

  public static void warnOf(Yaml anInterface, ToscaErrors errors) {
    for (Yaml.Entry each : anInterface.get("notifications").entries()) {
      if (!each.get("implementation").isNull()) {
        errors.warning(
            "idle-notification",
            each.span(),
            "the notification '%s' will never run: Orrery receives none",
            each.name());
      }
    }
  }
}
