package dev.orrery.engine.audit;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.spi.storage.Storage;

/** The store does not take an archive's writer at its word. */
public final class ArchiveCheck {
  private ArchiveCheck() {}

  /** The state at the archive's end, once the store's own history is found to fit the archive. */
  public static Baseline baselineFor(Archive archive, Storage storage, String id) {
    var source = new StoredHistorySource(storage.history(), storage.blobs(), id);
    ArchiveCut cut =
        ArchiveCut.latest(source, seal -> seal.row().sequence() <= archive.sequence())
            .filter(found -> found.seal().row().sequence() == archive.sequence())
            .filter(found -> found.digest().equals(archive.seal()))
            .orElseThrow(() -> misfit(archive, id));
    long events = cut.requireVerified(cut).events();
    Baseline baseline = ArchiveCut.baselineOf(cut);
    if (events != archive.events() || !baseline.digest().equals(archive.baseline())) {
      throw misfit(archive, id);
    }
    return baseline;
  }

  public static Refusal misfit(Archive archive, String id) {
    return Refusal.conflict(
        "%s does not fit the history of '%s' as it is now, so nothing was archived"
            .formatted(archive.file(), id));
  }
}
