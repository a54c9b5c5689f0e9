package dev.orrery.rest.access;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What someone may do. Each role may do all that those before it may. */
public enum Role {
  /** Has not logged in. */
  NOBODY,
  /** Reads all but secrets and sensitive values. */
  VIEWER,
  /** Changes blueprints, deployments and secrets, and so can run scripts. */
  OPERATOR,
  /** Also manages users and the master key, and purges. */
  ADMIN;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean covers(Role needed) {
    return compareTo(needed) >= 0;
  }
}
