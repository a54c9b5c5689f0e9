package dev.orrery.testkit;

/** A moment at which the simulated engine dies, once. */
sealed interface Crash {
  /** Just after the execution's write of this number is stored, before its writer hears of that. */
  record AfterWrite(int number) implements Crash {
    @Override
    public String toString() {
      return "after write " + number;
    }
  }

  /** Just after an operation's success is stored. */
  record After(Selector operation) implements Crash {
    @Override
    public String toString() {
      return "after " + operation.text();
    }
  }

  /** When an operation has done its work, and nothing of its outcome is stored. */
  record During(Selector operation) implements Crash {
    @Override
    public String toString() {
      return "during " + operation.text();
    }
  }
}
