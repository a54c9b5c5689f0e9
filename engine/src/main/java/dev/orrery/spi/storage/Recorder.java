package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.engine.store.journal.StoredJson;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes the acts and receipts of one requester's changes. */
public record Recorder(Requester by, Documents documents, InstantSource clock) {
  public Recorder as(Requester other) {
    return new Recorder(other, documents, clock);
  }

  /** For a request that names its author itself. */
  public Recorder named(String name) {
    return as(by.withName(name));
  }

  public Act act(Act.Subject subject, Act.Action action, String id) {
    return Act.of(subject, action, id, by, clock.instant());
  }

  /**
   * The receipt of a request about one object.
   *
   * @param request tells it from other requests. Only its hash is stored, but a sensitive value
   *     could be guessed from that, so it must be encrypted
   */
  public Receipt receipt(Act.Subject subject, String id, Supplier<List<?>> request) {
    return by.idempotencyKey()
        .map(key -> hash(List.of(by.name(), subject.label(), id, key)))
        .map(key -> Receipt.of(documents, key, hash(request.get()), clock.instant()))
        .orElseGet(() -> new Receipt(documents, Optional.empty()));
  }

  /** Makes a change that the act describes in full, unless the request is a repeat. */
  public void once(Act act, Consumer<Recording> change) {
    Receipt receipt = receipt(act.subject(), act.id(), () -> List.of(act.kind(), act.detail()));
    if (!receipt.isRepeat()) {
      change.accept(receipt.with(act));
    }
  }

  private static Digest hash(List<?> parts) {
    return Digest.of(StoredJson.write(parts.stream().map(Recorder::plain).toList()));
  }

  private static Object plain(Object part) {
    return part instanceof Optional<?> optional ? optional.stream().toList() : part;
  }
}
