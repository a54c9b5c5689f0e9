package dev.orrery.persistence.folder;

import dev.orrery.api.Refusal;
import java.io.EOFException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.h2.api.ErrorCode;
import org.jspecify.annotations.Nullable;

/** What can be wrong with a data folder, in its user's words. */
record FolderErrors(Path folder) {
  String name() {
    return "the data folder " + folder;
  }

  Refusal notAFolder() {
    return refusal("is not a folder", null);
  }

  Refusal inUse() {
    return new Refusal(
        Refusal.Reason.BUSY,
        name() + " is in use by another Orrery; wait for it to end, or use another folder");
  }

  Refusal unusablePath(char character) {
    return refusal("cannot be used: the database allows no '" + character + "' in its path", null);
  }

  Refusal damaged(String how, @Nullable Throwable cause) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        "%s is damaged: %s; restore a backup to a new folder".formatted(name(), how),
        cause);
  }

  Refusal lostChanges(String how) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        "%s is damaged: journal.mv.db %s; restore a backup to a new folder, or delete journal.lock to go on with what is left"
            .formatted(name(), how));
  }

  Refusal damagedLock() {
    return refusal("has a damaged journal.lock; delete that file", null);
  }

  /** A folder that cannot be opened is unavailable, whatever the cause. */
  Refusal explainOpening(Throwable failure) {
    Refusal refusal = explain(failure);
    return refusal.reason() == Refusal.Reason.DAMAGED
        ? new Refusal(Refusal.Reason.UNAVAILABLE, String.valueOf(refusal.getMessage()), failure)
        : refusal;
  }

  Refusal explain(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    Throwable root = ExceptionUtils.getRootCause(failure);
    if (root instanceof EOFException) {
      return damaged("journal.mv.db ends too early", failure);
    }
    if (root instanceof CheckedChannel.Mismatch mismatch) {
      return damaged("in journal.mv.db, " + mismatch.getMessage(), failure);
    }
    if (ExceptionUtils.stream(failure).anyMatch(H2Internals::isCorruption)) {
      return damaged("journal.mv.db cannot be read", failure);
    }
    int code = failure instanceof SQLException sql ? sql.getErrorCode() : 0;
    return switch (code) {
      case ErrorCode.DATABASE_ALREADY_OPEN_1 -> inUse();
      case ErrorCode.FILE_CORRUPTED_1 -> damaged("journal.mv.db cannot be read", failure);
      case ErrorCode.FILE_VERSION_ERROR_1 ->
          refusal("is in a file format that this version of Orrery cannot read", failure);
      case ErrorCode.DUPLICATE_KEY_1 ->
          refusal("already holds what another writer put in this place", failure);
      default -> refusal("cannot be used: " + reason(root), failure);
    };
  }

  private static String reason(Throwable failure) {
    if (failure instanceof AccessDeniedException denied) {
      return "no permission to write " + denied.getFile();
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is not a folder";
    }
    if (failure instanceof NoSuchFileException missing) {
      return "no such file or folder: " + missing.getFile();
    }
    String message = failure.getMessage();
    return message == null ? failure.toString() : message.lines().findFirst().orElse("");
  }

  private Refusal refusal(String problem, @Nullable Throwable cause) {
    return new Refusal(Refusal.Reason.UNAVAILABLE, name() + " " + problem, cause);
  }
}
