package dev.orrery.plugins.input;

import dev.orrery.api.Refusal;

/** Something in an operation's inputs that no retry can fix. */
public final class BadInput extends Refusal {
  public BadInput(String message) {
    super(Reason.INVALID, message);
  }
}
