package dev.orrery.dsl.tosca;

import dev.orrery.dsl.yaml.Yaml;

/** Notifications are valid, and nothing sends them. */
final class Notifications {
  private Notifications() {}

  static void warnOf(Yaml anInterface, Mistakes mistakes) {
    for (Yaml.Entry each : anInterface.get("notifications").entries()) {
      if (!each.get("implementation").isNull()) {
        mistakes.warning(
            "idle-notification",
            each.span(),
            "the notification '%s' will never run: Orrery receives none",
            each.name());
      }
    }
  }
}
