package dev.orrery.testkit;

/** A moment at which the simulated engine dies, once. */
sealed interface CrashPoint extends InjectedFault {
  @Override
  default String text() {
    return "crash " + this;
  }

  /** Just after the execution's write of this number is stored, before its writer hears of that. */
  record AfterWrite(int number) implements CrashPoint {
    @Override
    public String toString() {
      return "after write " + number;
    }
  }

  /** Just after an operation's success is stored. */
  record After(OperationSelector operation) implements CrashPoint {
    @Override
    public String toString() {
      return "after " + operation.text();
    }
  }

  /** When an operation has done its work, and nothing of its outcome is stored. */
  record During(OperationSelector operation) implements CrashPoint {
    @Override
    public String toString() {
      return "during " + operation.text();
    }
  }

  /** The same for one attempt, which need not be the operation's first. */
  record DuringAttempt(AttemptName attempt) implements CrashPoint {
    @Override
    public String toString() {
      return "during " + attempt;
    }
  }
}
