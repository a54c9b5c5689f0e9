package dev.orrery.persistence.database;

/** A thread that nobody else holds, and so nobody interrupts. */
final class DedicatedThread {
  private final Thread thread;

  /** Starts it. */
  DedicatedThread(String name, Runnable task) {
    thread = new Thread(task, "orrery-storage-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits for the end. An interrupt of the caller is kept for later. */
  void await() {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
