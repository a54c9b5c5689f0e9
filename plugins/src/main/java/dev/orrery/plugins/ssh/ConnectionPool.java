package dev.orrery.plugins.ssh;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.security.KeyPair;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.jspecify.annotations.Nullable;

/**
 * One connection for each login, shared by all who use it, and closed when it has long been idle.
 */
final class ConnectionPool implements AutoCloseable {
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  /**
   * A session that runs {@code /bin/sh}.
   *
   * @param hostKeys the host's, and then those of its jump hosts
   */
  record Shell(ClientChannel channel, List<String> hostKeys) {}

  /** A host on the way, with what is known of its key. */
  private record Hop(Line line, HostKeys.Expected expected) {}

  private final SshSettings settings;
  private final SshConnector connector;
  private final Map<SshLogin, Line> lines = new HashMap<>();

  ConnectionPool(SshSettings settings) {
    this.settings = settings;
    this.connector = new SshConnector(settings);
  }

  /** Waits for a free session. Closing its channel gives it back. */
  Shell open(SshLogin login, HostKeys trust, Duration timeout, OutputStream out, OutputStream err)
      throws IOException, InterruptedException {
    List<HostKeys.Expected> expected = login.hops().stream().map(trust::expectedOf).toList();
    List<Hop> route = expected.stream().map(each -> new Hop(take(each.login()), each)).toList();
    Semaphore sessions = route.get(0).line().sessions;
    ClientChannel channel;
    try {
      sessions.acquire();
      try {
        channel = start(route, timeout, out, err);
      } catch (IOException | InterruptedException | RuntimeException e) {
        sessions.release();
        throw e;
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      route.forEach(this::giveBack);
      throw e;
    }
    channel.addCloseFutureListener(
        any -> {
          sessions.release();
          route.forEach(this::giveBack);
        });
    try {
      return new Shell(channel, route.stream().map(hop -> confirmed(hop, trust)).toList());
    } catch (RuntimeException e) {
      channel.close(false);
      throw e;
    }
  }

  Optional<KeyPair> keyOf(SshLogin login) {
    return connector.keyOf(login);
  }

  /** Only now is it sure that the connection is not a dead one, to a host of an earlier life. */
  private static String confirmed(Hop hop, HostKeys trust) {
    trust.confirm(hop.expected(), hop.line().hostKey);
    return hop.line().hostKey;
  }

  private ClientChannel start(List<Hop> route, Duration timeout, OutputStream out, OutputStream err)
      throws IOException, InterruptedException {
    Line line = route.get(0).line();
    SshLogin login = route.get(0).expected().login();
    long deadline = System.nanoTime() + timeout.toNanos();
    boolean redialled = false;
    while (true) {
      ClientSession session = sessionAt(route, timeout);
      try {
        return exec(session, timeout, out, err);
      } catch (InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        boolean alone = line.sessions.availablePermits() + 1 == settings.maxSessions();
        if (isRefusal(e) && !(alone && System.nanoTime() - deadline > 0)) {
          // The server allows fewer sessions than the settings say, or has yet to free one.
          Thread.sleep(PAUSE.toMillis());
        } else if (!isRefusal(e) && !redialled && (alone || !session.isOpen())) {
          // Under others, only the keep-alive may take a slow connection for a dead one.
          session.close(true);
          redialled = true;
        } else {
          throw new HostUnreachable(
              "%s starts no session: %s".formatted(login, e.getMessage()), false);
        }
      }
    }
  }

  private static boolean isRefusal(IOException e) {
    return ExceptionUtils.indexOfType(e, SshChannelOpenException.class) >= 0;
  }

  private static ClientChannel exec(
      ClientSession session, Duration timeout, OutputStream out, OutputStream err)
      throws IOException {
    ClientChannel channel;
    try {
      channel = session.createExecChannel("exec /bin/sh");
    } catch (IllegalStateException closing) {
      throw new IOException("the connection is closed", closing);
    }
    channel.setOut(out);
    channel.setErr(err);
    try {
      var unused = channel.open().verify(timeout);
      return channel;
    } catch (IOException e) {
      channel.close(isRefusal(e));
      throw e;
    }
  }

  private ClientSession sessionAt(List<Hop> route, Duration timeout)
      throws IOException, InterruptedException {
    Optional<ClientSession> jump =
        route.size() == 1
            ? Optional.empty()
            : Optional.of(sessionAt(route.subList(1, route.size()), timeout));
    return route.get(0).line().session(route.get(0).expected(), jump, timeout);
  }

  private synchronized Line take(SshLogin login) {
    Line line = lines.computeIfAbsent(login, any -> new Line());
    line.users++;
    line.uses++;
    return line;
  }

  private synchronized void giveBack(Hop hop) {
    long uses = hop.line().uses;
    if (--hop.line().users == 0) {
      connector.later(LONGEST_IDLE, () -> dropUnlessUsed(hop, uses));
    }
  }

  private void dropUnlessUsed(Hop hop, long uses) {
    synchronized (this) {
      if (hop.line().uses != uses) {
        return;
      }
      lines.remove(hop.expected().login());
    }
    Optional.ofNullable(hop.line().session).ifPresent(session -> session.close(false));
  }

  @Override
  public void close() {
    connector.close();
  }

  /** The connection of one login, made again whenever it is lost. */
  private final class Line {
    private final Semaphore sessions = new Semaphore(settings.maxSessions(), true);
    private final Lock dialling = new ReentrantLock();
    private volatile @Nullable ClientSession session;
    private volatile String hostKey = "";
    private volatile @Nullable HostUnreachable lastFailure;
    private int users;
    private long uses;

    @SuppressWarnings("ReferenceEquality") // Another object is another failure.
    ClientSession session(
        HostKeys.Expected expected, Optional<ClientSession> jump, Duration timeout)
        throws IOException, InterruptedException {
      HostUnreachable before = lastFailure;
      dialling.lockInterruptibly();
      try {
        ClientSession present = session;
        HostUnreachable meanwhile = lastFailure;
        if (present != null && present.isOpen()) {
          return present;
        } else if (meanwhile != null && meanwhile != before) {
          // Otherwise all who wait would each sit out a time-out of their own.
          throw meanwhile;
        }
        return dial(expected, jump, timeout);
      } finally {
        dialling.unlock();
      }
    }

    private ClientSession dial(
        HostKeys.Expected expected, Optional<ClientSession> jump, Duration timeout)
        throws IOException {
      try {
        ClientSession fresh = connector.dial(expected, jump, timeout);
        hostKey = PublicKeyEntry.toString(fresh.getServerKey());
        session = fresh;
        return fresh;
      } catch (HostUnreachable e) {
        lastFailure = e;
        throw e;
      }
    }
  }
}
