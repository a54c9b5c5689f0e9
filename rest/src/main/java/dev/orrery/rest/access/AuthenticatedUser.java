package dev.orrery.rest.access;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;

/** Who sent a request. */
public record AuthenticatedUser(String name, Role role) {
  public static final AuthenticatedUser NOBODY = new AuthenticatedUser("", Role.NOBODY);

  /** The value as this person may see it. */
  public Value shown(Value value) {
    return Sensitives.mask(role.covers(Role.OPERATOR) ? Sensitives.reveal(value) : value);
  }
}
