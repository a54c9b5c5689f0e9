package dev.orrery.engine.workflow;

import dev.orrery.api.update.Rollbacks;
import java.util.Optional;

/**
 * Words that an update journals, and that a deployment's history of revisions is read from. They
 * are a stored form, so they cannot change.
 */
public final class UpdateTerms {
  /** The parameter of an update that is asked to go back. */
  public static final String TO_REVISION = "to_revision";

  /** The phase in which a failed update adopts its earlier revision again. */
  public static final String ROLL_BACK = "roll back";

  private static final String ROLLED_BACK = "; " + Rollbacks.DONE;
  private static final String NOT_ROLLED_BACK = "; " + Rollbacks.FAILED;

  private UpdateTerms() {}

  /** The error of an update that failed, and then went back or failed to. */
  public static String errorAfterRollback(String cause, Optional<String> ofRollback) {
    return cause + ofRollback.map(NOT_ROLLED_BACK::concat).orElse(ROLLED_BACK);
  }

  public static boolean saysRolledBack(String error) {
    return error.endsWith(ROLLED_BACK) && !error.contains(NOT_ROLLED_BACK);
  }
}
