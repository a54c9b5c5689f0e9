package dev.orrery.testkit;

/** One thing that goes wrong in a run. {@link FaultParser} reads its {@link #text}. */
sealed interface InjectedFault
    permits CrashPoint,
        InjectedFault.FailedAttempt,
        InjectedFault.ChangedDuration,
        InjectedFault.FailedWrite,
        InjectedFault.LostMessage {
  String text();

  /** The attempt fails at once, and does no work. */
  record FailedAttempt(AttemptName attempt) implements InjectedFault {
    @Override
    public String text() {
      return "fail " + attempt;
    }
  }

  record ChangedDuration(AttemptName attempt, int percent) implements InjectedFault {
    @Override
    public String text() {
      return attempt + " takes " + percent + "%";
    }
  }

  /** Its number counts the writes that failed too. */
  record FailedWrite(int number, boolean stored) implements InjectedFault {
    @Override
    public String text() {
      return (stored ? "lose the answer to write " : "lose write ") + number;
    }
  }

  record LostMessage(int number) implements InjectedFault {
    @Override
    public String text() {
      return "lose message " + number;
    }
  }
}
