package dev.orrery.api;

import dev.orrery.engine.deployment.Principal;
import java.util.Objects;
import java.util.Optional;

/**
 * Who makes requests, and why. See {@link Orrery#as}.
 *
 * @param reason kept in the journal as it is, so it must hold nothing sensitive
 * @param idempotencyKey of this user's requests about one object with this key, only the first
 *     changes anything
 */
public record Requester(String name, Optional<String> reason, Optional<String> idempotencyKey) {
  /** The author of a change for which an embedder has named nobody. */
  public static final Requester UNNAMED = named("(unnamed)");

  private static final int LONGEST_TEXT = 1000;

  public Requester {
    Objects.requireNonNull(name, "name");
    reason = reason.map(String::strip).filter(text -> !text.isEmpty());
    if (reason.orElse("").length() > LONGEST_TEXT) {
      throw Refusal.invalid("a reason may have at most %d characters".formatted(LONGEST_TEXT));
    }
    if (idempotencyKey.filter(String::isBlank).isPresent()) {
      throw Refusal.invalid("an idempotency key must not be empty");
    }
  }

  public static Requester named(String name) {
    return new Requester(name, Optional.empty(), Optional.empty());
  }

  /** The name as the record has it: what would mark a deployment or a schedule is escaped. */
  public String recordedName() {
    return new Principal.User(name).name();
  }

  public Requester withName(String other) {
    return new Requester(other, reason, idempotencyKey);
  }

  public Requester withReason(String text) {
    return new Requester(name, Optional.of(text), idempotencyKey);
  }

  public Requester withIdempotencyKey(String key) {
    return new Requester(name, reason, Optional.of(key));
  }
}
