package dev.orrery.api.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.engine.audit.ArchiveWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * An export that took over the older part of a deployment's history, up to a seal.
 *
 * @param file its name when it was written, without its folder
 * @param export the SHA-256 of that file
 * @param previous the same of the archive after which it begins
 * @param events how many it holds
 * @param sequence that of its last seal, in the deployment's own stream
 * @param seal the digest of that seal
 * @param until the time of that seal
 * @param baseline the stored state at that seal, from which the rest is replayed
 */
public record Archive(
    String file,
    Digest export,
    Optional<Digest> previous,
    long events,
    long sequence,
    Digest seal,
    Instant until,
    Digest baseline) {

  /**
   * Moves the history before a time to a new file, and then frees its rows in the store. It blocks.
   *
   * @return none, with no file written, if nothing is that old
   * @throws Refusal if the history does not verify, the file exists, or an execution is running
   */
  public static Optional<Archive> create(
      Orrery orrery, String deploymentId, Instant before, Path file, String requestedBy) {
    return ArchiveWriter.archive(orrery, deploymentId, before, file, requestedBy);
  }

  /** Says where the earlier history is. */
  public String describe() {
    return "the history up to %s is in the archive %s (SHA-256 %s)".formatted(until, file, export);
  }
}
