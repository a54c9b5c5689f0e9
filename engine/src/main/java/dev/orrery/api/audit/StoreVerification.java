package dev.orrery.api.audit;

import dev.orrery.api.Digest;
import dev.orrery.engine.audit.store.StoreVerifier;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import java.util.List;
import java.util.Optional;

/**
 * What a check of a whole store found.
 *
 * @param events how many of the deployments' were read, seals included
 * @param digest vouches for every seal and act so far, and is the one to keep
 * @param removals the purges and archives since the expected digest. Of what they took, only the
 *     hashes could be checked
 * @param faults the first {@link #MOST_FAULTS} things that are wrong
 */
public record StoreVerification(
    long deployments,
    long events,
    long acts,
    Digest digest,
    List<Act> removals,
    List<Finding> faults) {
  public static final int MOST_FAULTS = 100;

  /** A fault, and the deployment that has it, if it is one's. */
  public record Finding(Optional<String> deploymentId, Fault fault) {
    /** One line, for people. */
    @Override
    public String toString() {
      return deploymentId.map("deployment '%s': "::formatted).orElse("") + fault;
    }
  }

  public StoreVerification {
    removals = List.copyOf(removals);
    faults = List.copyOf(faults);
  }

  /**
   * Checks every deployment and every act, on the caller's thread, while the store goes on working.
   * It stores nothing. Damage is among the result's faults, and is not thrown.
   *
   * @param expected the digest of an earlier check, whose past must be unchanged
   */
  public static StoreVerification of(
      Journal journal, History history, Blobs blobs, Optional<Digest> expected) {
    return StoreVerifier.verify(journal, history, blobs, expected);
  }
}
