package dev.orrery.plugins.script;

/** Something in an operation's inputs that no retry can mend. */
final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadInput(String message) {
    super(message);
  }
}
