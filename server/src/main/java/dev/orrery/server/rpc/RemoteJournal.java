package dev.orrery.server.rpc;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.rest.access.Role;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealDigest;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** As much of a server's whole journal as a client needs to verify the store by itself. */
record RemoteJournal(RpcClient client) implements Journal {
  /** The server's end. */
  static List<RpcMethod> methodsOn(Storage storage) {
    RpcParameter<Long> position = RpcParameter.sentAs(Long.class);
    Supplier<Journal> journal =
        () ->
            storage
                .journal()
                .orElseThrow(() -> Refusal.unsupported("this storage cannot be read as a whole"))
                .unchecked();
    return List.of(
        RpcMethod.call(Role.ADMIN, "journal/safePosition", () -> journal.get().safePosition()),
        RpcMethod.call(
            Role.ADMIN,
            "journal/rows",
            position,
            position,
            (after, upTo) -> journal.get().rows(after, upTo)),
        RpcMethod.call(
            Role.ADMIN,
            "journal/removedSeals",
            position,
            position,
            (after, upTo) -> journal.get().removedSeals(after, upTo)),
        RpcMethod.call(
            Role.ADMIN,
            "journal/firstOf",
            RpcParameter.sentAs(String.class),
            key -> journal.get().firstOf(key)));
  }

  @Override
  public long safePosition() {
    return client.call("journal/safePosition", Long.class);
  }

  @Override
  public List<JournalRow> rows(long after, long upTo) {
    return List.of(client.call("journal/rows", JournalRow[].class, after, upTo));
  }

  @Override
  public List<SealDigest> removedSeals(long after, long upTo) {
    return List.of(client.call("journal/removedSeals", SealDigest[].class, after, upTo));
  }

  @Override
  public Optional<JournalRow> firstOf(String key) {
    return Optional.ofNullable(client.call("journal/firstOf", JournalRow.class, key));
  }

  @Override
  public Optional<JournalRow> lastBefore(long position, String key, String type) {
    throw new UnsupportedOperationException("only an engine's own feed searches its journal");
  }

  @Override
  public Journal unchecked() {
    return this;
  }

  @Override
  public void append(Act act) {
    throw new UnsupportedOperationException("only an engine writes to its store");
  }
}
