package dev.orrery.dsl.api.bundle;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;

/** A blueprint's files could not be gathered. The message says why, in one line. */
public final class BundleException extends RuntimeException {
  BundleException(String message) {
    super(message);
  }

  BundleException(String attempt, IOException cause) {
    super(attempt + ": " + reason(cause), cause);
  }

  private static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    return cause instanceof EOFException ? "it ends too early" : String.valueOf(cause.getMessage());
  }
}
