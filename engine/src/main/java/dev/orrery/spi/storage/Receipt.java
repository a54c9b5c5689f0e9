package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.engine.store.journal.StoredJson;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The proof that a request with an idempotency key was carried out. Every call may block.
 *
 * @param document absent for a request that has no key, which is never a repeat
 */
public record Receipt(Documents documents, Optional<Documents.Document> document) {
  private static final String KIND = "receipt";
  private static final Duration KEPT_FOR = Duration.ofDays(7);

  private record Stored(Digest request, Instant at) {}

  static Receipt of(Documents documents, Digest key, Digest request, Instant now) {
    String json = StoredJson.text(new Stored(request, now));
    return new Receipt(
        documents, Optional.of(new Documents.Document(KIND, key.hex(), Optional.empty(), json)));
  }

  /**
   * Whether this request was carried out before.
   *
   * @throws Refusal if its key was used for a different request
   */
  public boolean isRepeat() {
    Optional<Stored> first =
        document.flatMap(own -> documents.get(KIND, own.id())).map(Receipt::read);
    if (first.isPresent()
        && !first.get().request().equals(read(document.orElseThrow()).request())) {
      throw keyReused();
    }
    return first.isPresent();
  }

  /** Whether its key was used for any request about its object. */
  public boolean exists() {
    return document.flatMap(own -> documents.get(KIND, own.id())).isPresent();
  }

  public static Refusal keyReused() {
    return new Refusal(
        Refusal.Code.IDEMPOTENCY_KEY_REUSED, "the idempotency key was used for another request");
  }

  /** Stores it together with the change that this act describes. */
  public Recording with(Act act) {
    return new Recording(act, document);
  }

  /** Stores it alone, for a request that has changed nothing, or cannot do so twice. */
  public void store() {
    document.ifPresent(documents::add);
  }

  public static void removeExpired(Documents documents, Instant now) {
    documents.removeIf(KIND, each -> read(each).at().plus(KEPT_FOR).isBefore(now));
  }

  private static Stored read(Documents.Document document) {
    return StoredJson.read(document.json(), Stored.class);
  }
}
