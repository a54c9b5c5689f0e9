package dev.orrery.plugins.ssh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.process.LineSplitter;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.text.Utf8;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.common.util.io.IoUtils;

/** A shell on a host: text goes in, and reports come out. No text is on any command line. */
final class RemoteShell implements AutoCloseable {
  private static final String GONE = "gone";

  private static final String READY = "orrery-ready";
  private static final String PROMPT = "orrery-password";
  private static final int MOST_ERRORS = 10;

  /** Longer than the host takes to go from SIGTERM to SIGKILL. */
  private static final Duration TIME_TO_END = Duration.ofSeconds(8);

  private final String mark = "\u0001" + UUID.randomUUID() + " ";
  private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();
  private final MarkedStream out = new MarkedStream(mark, reports::add);
  private final MarkedStream err = new MarkedStream(mark, reports::add);
  private final Queue<String> errors = new ArrayBlockingQueue<>(MOST_ERRORS);
  private final SshLogin login;
  private final ConnectionPool.Shell session;
  private boolean ended;

  RemoteShell(ConnectionPool connections, SshLogin login, HostKeys hostKeys, Duration timeout)
      throws IOException, InterruptedException {
    this.login = login;
    collectErrors();
    session = connections.open(login, hostKeys, timeout, out, err);
    session.channel().addCloseFutureListener(any -> reports.add(GONE));
  }

  String mark() {
    return mark;
  }

  List<String> hostKeys() {
    return session.hostKeys();
  }

  /** Has the shell become one that leads a process group, as another user if need be. */
  void begin(RemoteLocation location) throws IOException, InterruptedException {
    String sudo = location.sudo().map(RemoteShell::sudoTo).orElse("");
    // The first line undoes the options that Bash takes from an exported SHELLOPTS.
    send(
        """
        { set +aCefmuvx; command unset SHELLOPTS BASHOPTS || export -n SHELLOPTS BASHOPTS; } 2>/dev/null
        {
          %s
          if kill -0 -$$ 2>/dev/null; then set --; else set -- setsid; fi
          exec "$@" %s /bin/sh -c 'echo %s >&2; exec /bin/sh'
        }"""
            .formatted(location.preparation(), sudo, READY));
    boolean asked = false;
    for (String report = next(); !report.equals(READY); report = next()) {
      if (asked) {
        throw new BadInput("sudo refused the password of " + login);
      }
      send(location.sudo().flatMap(RemoteLocation.Sudo::password).orElse(""));
      asked = true;
    }
    // What the login's own files have printed explains no later failure.
    errors.clear();
  }

  private static String sudoTo(RemoteLocation.Sudo as) {
    String asking = as.password().isPresent() ? "-S -p '" + PROMPT + "\n'" : "-n";
    return "sudo -H %s -u %s --".formatted(asking, ProcessJob.quote(as.user()));
  }

  /** Between jobs, what is printed can only explain why the shell ends. */
  void collectErrors() {
    divert(new LineSplitter(500, this::collect), new LineSplitter(500, this::collect));
  }

  private void collect(String line) {
    if (line.endsWith(READY)) {
      reports.add(READY);
    } else if (line.endsWith(PROMPT)) {
      reports.add(PROMPT);
    } else {
      var unused = errors.offer(line);
    }
  }

  void divert(LineSplitter stdout, LineSplitter stderr) {
    out.divert(stdout);
    err.divert(stderr);
  }

  void send(String command) throws IOException, InterruptedException {
    send(Utf8.encode(command + "\n"));
  }

  void send(byte[] bytes) throws IOException, InterruptedException {
    try {
      session.channel().getInvertedIn().write(bytes);
      session.channel().getInvertedIn().flush();
    } catch (InterruptedIOException e) {
      throw new InterruptedException();
    } catch (IOException e) {
      throw lost();
    }
  }

  /** The next report. It throws if the shell has gone. */
  String next() throws IOException, InterruptedException {
    return alive(reports.take());
  }

  /** The same, until a time by {@link System#nanoTime} if there is one. */
  String next(Optional<Long> deadline) throws IOException, InterruptedException, TimeoutException {
    if (deadline.isEmpty()) {
      return next();
    }
    String report = reports.poll(deadline.get() - System.nanoTime(), NANOSECONDS);
    return alive(Optional.ofNullable(report).orElseThrow(TimeoutException::new));
  }

  private String alive(String report) throws IOException {
    if (report.equals(GONE)) {
      ended = true;
      throw lost();
    }
    return report;
  }

  /** The next report, unless the shell goes or the time comes first. */
  Optional<String> nextBefore(long deadline) {
    while (!ended) {
      try {
        String report = reports.poll(deadline - System.nanoTime(), NANOSECONDS);
        ended = report == null || report.equals(GONE) || report.equals("closed");
        return ended ? Optional.empty() : Optional.of(report);
      } catch (InterruptedException again) {
        // Ending is what an interrupt asks for, and is under way.
      }
    }
    return Optional.empty();
  }

  static long deadlineToEnd() {
    return System.nanoTime() + TIME_TO_END.toNanos();
  }

  private IOException lost() {
    collectErrors();
    String said = errors.isEmpty() ? "" : ": " + String.join(" ", errors);
    return new IOException(
        session.channel().getSession().isOpen()
            ? "the shell of %s ended%s".formatted(login, said)
            : "the connection to %s was lost".formatted(login));
  }

  /** End of file is what tells the host to clear up. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    if (IoUtils.closeQuietly(session.channel().getInvertedIn()) == null) {
      long deadline = deadlineToEnd();
      while (nextBefore(deadline).isPresent()) {
        // Calls that still come are failed by the host.
      }
    }
    collectErrors();
    session.channel().close(false);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
