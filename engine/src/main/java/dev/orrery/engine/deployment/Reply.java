package dev.orrery.engine.deployment;

import dev.orrery.api.Refusal;
import dev.orrery.engine.journal.Travelling;

/** A deployment's answer to a request. */
public sealed interface Reply extends Travelling {
  /** It is so, whether by this request or by an earlier copy of it. */
  record Done() implements Reply {}

  /** The deployment has changed since the request was prepared. Prepare it again. */
  record Stale() implements Reply {}

  /** The execution is being carried on. */
  record Driving() implements Reply {}

  /** It cannot be done. */
  record Refused(Refusal.Reason reason, String message) implements Reply {}
}
