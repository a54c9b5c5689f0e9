package dev.orrery.server.api;

import java.util.Objects;

/**
 * Someone whom the platform lets in.
 *
 * @param name recorded as the author of their changes, so it should be theirs alone, and for good
 */
public record PlatformUser(String name, Role role) {
  /** What a user may do. Each role may do all that those before it may. */
  public enum Role {
    /** Reads all but files, secrets and sensitive values. */
    VIEWER,
    /** Changes blueprints, deployments and secrets, and so can run scripts in this process. */
    OPERATOR,
    /** Also manages webhooks and the master key, takes backups, and purges. */
    ADMIN
  }

  public PlatformUser {
    Objects.requireNonNull(role, "role");
    if (name.isBlank()) {
      throw new IllegalArgumentException("a user needs a name");
    }
  }
}
