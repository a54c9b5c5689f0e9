package dev.orrery.engine.service;

import dev.orrery.api.Refusal;

/** What people may call a blueprint or a deployment. */
final class IdRules {
  private static final int LONGEST = 256;

  private IdRules() {}

  static void check(String kind, String id) {
    if (id.isBlank()
        || id.length() > LONGEST
        || id.chars().anyMatch(each -> each == '/' || Character.isISOControl(each))) {
      throw Refusal.invalid(
          "a %s's id must have 1 to %d characters, and no slash or control character"
              .formatted(kind, LONGEST));
    }
  }
}
