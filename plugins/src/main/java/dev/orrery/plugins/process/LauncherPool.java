package dev.orrery.plugins.process;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.spi.plugin.OwnCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** The launchers of this machine: as many as there are scripts at once, each made on demand. */
public final class LauncherPool implements AutoCloseable {
  // Long before any cleaner of temporary files would take a launcher's folder.
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(10);

  private record Idle(Launcher launcher, long since) {}

  private final Path temporary;
  private final String python;
  private final OwnCredentials credentials;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          BasicThreadFactory.builder().namingPattern("orrery-script-io").daemon(true).build());
  private final Set<Launcher> living = new HashSet<>();
  private final Deque<Idle> idle = new ArrayDeque<>();
  private boolean closed;

  // A process being spawned holds the JVM's open files for a moment, and Linux refuses to run a
  // file that anyone holds for writing.
  private final ReadWriteLock spawning = new ReentrantReadWriteLock();

  /**
   * Starts nothing yet.
   *
   * @param temporary holds the workspaces
   */
  public LauncherPool(Path temporary, String python, OwnCredentials credentials) {
    this.temporary = temporary;
    this.python = python;
    this.credentials = credentials;
  }

  String python() {
    return python;
  }

  /** A fresh folder, and a launcher to go with it, until the workspace is closed. */
  public LocalWorkspace workspace(Optional<CommandEnvironment> environment) throws IOException {
    Optional<Launcher> waiting = takeIdle(environment);
    Launcher launcher = waiting.isPresent() ? waiting.get() : start(environment);
    try {
      return new LocalWorkspace(this, launcher);
    } catch (IOException e) {
      launcher.retire();
      release(launcher);
      throw e;
    }
  }

  private synchronized Optional<Launcher> takeIdle(Optional<CommandEnvironment> environment)
      throws IOException {
    refuseWhenClosed();
    while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since() > LONGEST_IDLE.toNanos()) {
      retire(idle.removeLast().launcher());
    }
    for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
      Launcher launcher = all.next().launcher();
      if (launcher.environment().equals(environment)) {
        all.remove();
        if (launcher.isReusable()) {
          return Optional.of(launcher);
        }
        retire(launcher);
      }
    }
    return Optional.empty();
  }

  private Launcher start(Optional<CommandEnvironment> environment) throws IOException {
    Process shell;
    spawning.writeLock().lock();
    try {
      shell = Launcher.spawn(environment, credentials);
    } finally {
      spawning.writeLock().unlock();
    }
    try {
      return adopt(new Launcher(shell, environment, temporary, threads));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(shell.getOutputStream());
      shell.onExit().join();
      throw e;
    }
  }

  private synchronized Launcher adopt(Launcher launcher) throws IOException {
    if (closed) {
      launcher.retire();
    }
    refuseWhenClosed();
    living.add(launcher);
    return launcher;
  }

  private void refuseWhenClosed() throws IOException {
    if (closed) {
      throw new IOException("the engine is closing");
    }
  }

  synchronized void release(Launcher launcher) {
    if (closed) {
      return;
    }
    if (launcher.isReusable()) {
      idle.addFirst(new Idle(launcher, System.nanoTime()));
    } else {
      retire(launcher);
    }
  }

  private void retire(Launcher launcher) {
    launcher.retire();
    threads.execute(
        () -> {
          launcher.awaitGone();
          synchronized (this) {
            living.remove(launcher);
          }
        });
  }

  void writeExecutable(Path file, byte[] content) throws IOException {
    spawning.readLock().lock();
    try {
      Files.write(file, content);
    } finally {
      spawning.readLock().unlock();
    }
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Kills the scripts that still run, and returns when they and all folders are gone. */
  @Override
  public void close() {
    List<Launcher> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(living);
    }
    all.forEach(Launcher::retire);
    all.forEach(Launcher::awaitGone);
    threads.shutdown();
  }
}
