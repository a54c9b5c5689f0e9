package dev.orrery.testkit;

/** One thing that goes wrong in a run. {@link FaultParser} reads its {@link #text}. */
sealed interface Fault
    permits CrashPoint,
        Fault.FailedAttempt,
        Fault.ChangedDuration,
        Fault.FailedWrite,
        Fault.LostMessage {
  String text();

  /** Whether the engine gets past it only by sending something again. */
  default boolean needsResends() {
    return false;
  }

  /** The attempt fails at once, and does no work. */
  record FailedAttempt(AttemptName attempt) implements Fault {
    @Override
    public String text() {
      return "fail " + attempt;
    }
  }

  record ChangedDuration(AttemptName attempt, int percent) implements Fault {
    @Override
    public String text() {
      return attempt + " takes " + percent + "%";
    }
  }

  /** Its number counts the writes that failed too. */
  record FailedWrite(int number, boolean stored) implements Fault {
    @Override
    public String text() {
      return (stored ? "lose the answer to write " : "lose write ") + number;
    }

    @Override
    public boolean needsResends() {
      return true;
    }
  }

  record LostMessage(int number) implements Fault {
    @Override
    public String text() {
      return "lose message " + number;
    }

    @Override
    public boolean needsResends() {
      return true;
    }
  }
}
