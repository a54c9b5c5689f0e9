package dev.orrery.engine.audit;

import dev.orrery.api.Activity;
import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.store.content.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * The caller's half of archiving. The store hears of a file only once it is durable and verified.
 */
public final class ArchiveWriter {
  private ArchiveWriter() {}

  /** See {@link Archive#create}. */
  public static Optional<Archive> archive(
      Orrery orrery, String id, Instant before, Path file, String requestedBy) {
    // This finishes an archive that was interrupted, and refuses a caller who may not go on.
    await(orrery.deployments().freeArchived(id));
    Audit audit = await(orrery.audit(id));
    Optional<Archive> archive =
        ArchiveCut.latest(JournalAudit.sourceOf(audit), seal -> !seal.time().isAfter(before))
            .map(cut -> write(cut, file, reader -> readLog(orrery, cut, reader)));
    if (archive.isPresent()) {
      await(orrery.deployments().recordArchive(id, archive.get(), requestedBy));
      await(orrery.deployments().freeArchived(id));
    }
    return archive;
  }

  private static void readLog(Orrery orrery, ArchiveCut cut, Consumer<Activity> reader) {
    Set<String> executions = new HashSet<>();
    HistoryRowReader.readOwn(
        cut,
        entry -> {
          if (entry.event() instanceof DeploymentEvent.ExecutionStarted started) {
            executions.add(started.order().executionId());
          }
        });
    Consumer<Activity> archived =
        activity -> {
          if (activity.isLogLine()
              && activity.executionId().filter(executions::contains).isPresent()) {
            reader.accept(activity);
          }
        };
    await(orrery.activities().read(cut.deploymentId(), archived));
  }

  private static Archive write(ArchiveCut cut, Path file, Consumer<Consumer<Activity>> log) {
    AtomicFile.requireWritable(file);
    try (DraftFile draft = DraftFile.of(file)) {
      ExportWriter.writeArchive(cut, log, draft.path());
      try (FileChannel written = FileChannel.open(draft.path(), StandardOpenOption.WRITE)) {
        written.force(true);
      }
      ExportReader copy = ExportReader.open(draft.path());
      long events = cut.requireVerified(copy).events();
      Archive archive =
          new Archive(
              String.valueOf(file.getFileName()),
              digestOf(draft.path()),
              copy.start().archive().map(Archive::export),
              events,
              cut.seal().row().sequence(),
              cut.digest(),
              cut.seal().time(),
              ArchiveCut.baselineOf(copy).digest());
      if (!Files.exists(file)) {
        Files.move(draft.path(), file);
      } else if (digestOf(file).equals(archive.export())) {
        draft.publish(); // An earlier try got as far as this.
      } else if (archive.previous().equals(Optional.of(digestOf(file)))) {
        throw AtomicFile.unwritable(
            file,
            "it is this deployment's latest archive, which is complete; later history needs a new file");
      } else {
        throw AtomicFile.unwritable(file, "it exists, and an archive replaces no file");
      }
      DraftFile.syncFolderOf(file);
      return archive;
    } catch (IOException e) {
      throw AtomicFile.unwritable(file, e);
    }
  }

  static Digest digestOf(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      return Digest.of(content);
    } catch (IOException e) {
      throw ExportReader.unreadable(file, e);
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
