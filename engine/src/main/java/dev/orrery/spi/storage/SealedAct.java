package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Act;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.TextHash;
import java.util.Optional;

/**
 * An act as the journal holds it. Each vouches for all before it in its stream.
 *
 * @param previous the digest of the act before it
 * @param digest the hash of the other two
 */
public record SealedAct(Act act, Optional<Digest> previous, Digest digest) {
  /** The stream of what belongs to a tenant. No deployment's key has its first character. */
  public static final String TENANT_STREAM = "@tenant";

  /** The stream of what all tenants share: users, tokens, the master key and restores. */
  public static final String STORE_STREAM = "@store";

  public static boolean isActStream(String stream) {
    return stream.startsWith("@");
  }

  public static String streamOf(Act act) {
    return switch (act.subject()) {
      case MASTER_KEY, STORE, TOKEN, USER -> STORE_STREAM;
      case BLUEPRINT, DEPLOYMENT, EXECUTION, PLUGIN, PROVIDER_CONTEXT, SCHEDULE, SECRET, WEBHOOK ->
          TENANT_STREAM;
    };
  }

  public static SealedAct of(Act act, Optional<Digest> previous) {
    TextHash hash =
        new TextHash().add(previous.map(Digest::hex).orElse("")).add(StoredJson.text(act));
    return new SealedAct(act, previous, hash.finish());
  }

  /**
   * Reads a row of an act stream.
   *
   * @throws Refusal naming the row, if it cannot be read
   */
  public static SealedAct read(JournalRow row) {
    try {
      return StoredJson.read(row.payload(), SealedAct.class);
    } catch (IllegalArgumentException e) {
      throw JournalEntry.damaged(row, "cannot be read: " + e.getMessage(), e);
    }
  }

  public String payload() {
    return StoredJson.text(this);
  }

  /** Whether this is exactly the row that its act gives, after the act with that digest. */
  public boolean fits(JournalRow row, Optional<Digest> before) {
    return of(act, before).payload().equals(row.payload())
        && act.kind().equals(row.type())
        && streamOf(act).equals(row.stream())
        && row.endsWrite();
  }
}
