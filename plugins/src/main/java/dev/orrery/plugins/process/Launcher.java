package dev.orrery.plugins.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.OwnCredentials;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.commons.io.IOUtils;

/**
 * A running {@code launcher.sh}, which starts one job at a time. A job costs one fork and one exec;
 * through {@link ProcessBuilder} and {@code setsid} it would take three execs.
 */
final class Launcher {
  private static final Duration GRACE = Duration.ofSeconds(5);
  private static final Duration OUTPUT_GRACE = Duration.ofMillis(100);
  private static final String GONE = "gone";

  /** Takes the launcher out of the JVM's process group, and picks its shell. */
  private static final String BOOTSTRAP =
      """
      if command -v bash >/dev/null; then set -- bash --posix -p -s; else set -- /bin/sh -s; fi
      if command -v setsid >/dev/null; then exec setsid "$@"; fi
      exec "$1" -pc 'set -m; "$@" <&0 & set +m; wait' launcher "$@"
      """;

  private final Path folder;
  private final boolean runsPrograms;
  private final Process shell;
  private final Optional<CommandEnvironment> environment;
  private final Executor threads;
  private final RandomAccessFile lifeline;
  private final OutputPipe out;
  private final OutputPipe err;
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private volatile boolean retired;

  /** Starts the shell, which does nothing until a launcher is made of it. */
  static Process spawn(Optional<CommandEnvironment> environment, OwnCredentials credentials)
      throws IOException {
    ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", BOOTSTRAP);
    if (environment.isPresent()) {
      shell.directory(new File(environment.get().folder()));
      Map<String, String> variables = environment.get().variables();
      shell.environment().keySet().retainAll(variables.keySet());
      shell.environment().putAll(variables);
    }
    credentials.removeFrom(shell.environment());
    // Bash would obey these, and hand its own options on to every script through them.
    shell.environment().keySet().removeAll(List.of("SHELLOPTS", "BASHOPTS"));
    return shell.redirectErrorStream(true).start();
  }

  Launcher(
      Process shell, Optional<CommandEnvironment> environment, Path temporary, Executor threads)
      throws IOException {
    this.environment = environment;
    this.shell = shell;
    this.threads = threads;
    Optional<Path> executable = ExecutableFolders.startingWith(temporary);
    runsPrograms = executable.isPresent();
    folder = Files.createTempDirectory(executable.orElse(temporary), "orrery-").toAbsolutePath();
    shell.getOutputStream().write(BundledFiles.read(Launcher.class, "launcher.sh"));
    send("orrery_open " + ProcessJob.quote(folder.toString()));
    awaitReady();
    lifeline = Fifos.open(folder.resolve("lifeline"));
    out = new OutputPipe(folder.resolve("out"));
    err = new OutputPipe(folder.resolve("err"));
    FileInputStream fifo = new FileInputStream(folder.resolve("events").toFile());
    threads.execute(() -> listen(fifo));
    send("orrery_watch");
  }

  private void awaitReady() throws IOException {
    StringBuilder errors = new StringBuilder();
    try (BufferedReader reader = shell.inputReader(UTF_8)) {
      for (String line = reader.readLine(); !"ready".equals(line); line = reader.readLine()) {
        if (line == null) {
          throw new IOException("cannot start a shell to run scripts:" + errors);
        }
        errors.append(' ').append(line);
      }
    }
  }

  private void listen(FileInputStream fifo) {
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(fifo, UTF_8))) {
      for (String event = reader.readLine(); event != null; event = reader.readLine()) {
        events.add(event);
      }
    } catch (IOException e) {
      retire();
    }
    retired = true;
    events.add(GONE);
  }

  Path folder() {
    return folder;
  }

  boolean runsPrograms() {
    return runsPrograms;
  }

  /** What its jobs inherit in place of the engine's. */
  Optional<CommandEnvironment> environment() {
    return environment;
  }

  boolean isReusable() {
    return !retired && out.isReusable() && err.isReusable();
  }

  /**
   * Runs a job to its end. An interrupt stops it, and is thrown when its process group is gone.
   *
   * @param job defines the shell function {@code orrery_job}
   */
  JobExit run(String job, CtxEndpoint endpoint, JobListener listener)
      throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    OutputPipe.Reading stdout =
        out.read(threads, new LineSplitter(listener.longestLine(), listener::stdout));
    OutputPipe.Reading stderr =
        err.read(threads, new LineSplitter(listener.longestLine(), listener::stderr));
    try {
      String command = job + "orrery_run " + endpoint.folder().getFileName();
      listener.starting();
      send(command);
      return awaitExit(endpoint, listener);
    } catch (InterruptedException | IOException | RuntimeException e) {
      stop(endpoint, listener);
      throw e;
    } finally {
      long deadline = System.nanoTime() + OUTPUT_GRACE.toNanos();
      stderr.release();
      stdout.finish(deadline);
      stderr.finish(deadline);
    }
  }

  private JobExit awaitExit(CtxEndpoint endpoint, JobListener listener)
      throws IOException, InterruptedException {
    Optional<ProcessJob.Obstacle> obstacle = Optional.empty();
    while (true) {
      String event = events.take();
      String detail = event.substring(event.indexOf(' ') + 1);
      if (event.startsWith("exit ") || event.startsWith("left ")) {
        return new JobExit(Integer.parseInt(detail), event.startsWith("left "), obstacle);
      } else if (event.startsWith("refused ")) {
        obstacle = Optional.of(ProcessJob.Obstacle.valueOf(detail));
      } else if (event.equals(GONE)) {
        throw new IOException("the shell that ran the script was killed");
      } else {
        endpoint.serve(event, listener);
      }
    }
  }

  /** SIGTERM, then SIGKILL. In between, the script's trap may still call {@code ctx}. */
  private void stop(CtxEndpoint endpoint, JobListener listener) {
    long deadline = System.nanoTime() + GRACE.toNanos();
    try {
      lifeline.write('\n');
    } catch (IOException alreadyRetired) {
      return;
    }
    while (!retired && System.nanoTime() - deadline < 0) {
      try {
        String event = events.poll(deadline - System.nanoTime(), NANOSECONDS);
        if (event != null) {
          endpoint.serve(event, listener);
        }
      } catch (InterruptedException again) {
        // The first interrupt is still being honoured.
      }
    }
    IOUtils.closeQuietly(lifeline);
    awaitGone();
  }

  /** Tells the shell to kill its job, if it has one, to remove its folder and to end. */
  void retire() {
    retired = true;
    IOUtils.closeQuietly(lifeline, shell.getOutputStream(), out, err);
  }

  void awaitGone() {
    shell.onExit().join();
  }

  private void send(String command) throws IOException {
    shell.getOutputStream().write(Utf8.encode(command + "\n"));
    shell.getOutputStream().flush();
  }
}
