package dev.orrery.spi.storage;

import dev.orrery.api.audit.Act;
import java.util.Optional;

/**
 * What is stored in the transaction of a change, if that changes anything.
 *
 * @param receipt stands for the request's idempotency key. If it exists, the change is refused
 */
public record Recording(Act act, Optional<Documents.Document> receipt) {
  public Recording(Act act) {
    this(act, Optional.empty());
  }
}
