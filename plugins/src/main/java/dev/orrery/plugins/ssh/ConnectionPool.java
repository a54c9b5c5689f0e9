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

/** One shared connection for each login, which is closed when it has long been idle. */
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
  private record Hop(SharedConnection connection, HostKeys.Expected expected) {}

  private final SshSettings settings;
  private final SshConnector connector;
  private final Map<SshLogin, SharedConnection> connections = new HashMap<>();

  ConnectionPool(SshSettings settings) {
    this.settings = settings;
    this.connector = new SshConnector(settings);
  }

  /** Waits for a free session. Closing its channel gives it back. */
  Shell open(
      SshLogin login, HostKeys hostKeys, Duration timeout, OutputStream out, OutputStream err)
      throws IOException, InterruptedException {
    List<HostKeys.Expected> expected = login.hops().stream().map(hostKeys::expectedOf).toList();
    List<Hop> route = expected.stream().map(each -> new Hop(take(each.login()), each)).toList();
    Semaphore sessions = route.get(0).connection().sessions;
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
      route.forEach(this::release);
      throw e;
    }
    channel.addCloseFutureListener(
        any -> {
          sessions.release();
          route.forEach(this::release);
        });
    try {
      return new Shell(channel, route.stream().map(hop -> confirmed(hop, hostKeys)).toList());
    } catch (RuntimeException e) {
      channel.close(false);
      throw e;
    }
  }

  Optional<KeyPair> keyOf(SshLogin login) {
    return connector.keyOf(login);
  }

  /** Only now is it sure that the connection is not a dead one, to a host of an earlier life. */
  private static String confirmed(Hop hop, HostKeys hostKeys) {
    hostKeys.confirm(hop.expected(), hop.connection().hostKey);
    return hop.connection().hostKey;
  }

  private ClientChannel start(List<Hop> route, Duration timeout, OutputStream out, OutputStream err)
      throws IOException, InterruptedException {
    SharedConnection connection = route.get(0).connection();
    SshLogin login = route.get(0).expected().login();
    long deadline = System.nanoTime() + timeout.toNanos();
    boolean reconnected = false;
    while (true) {
      ClientSession session = sessionAt(route, timeout);
      try {
        return exec(session, timeout, out, err);
      } catch (InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        boolean alone = connection.sessions.availablePermits() + 1 == settings.maxSessions();
        if (isRefusal(e) && !(alone && System.nanoTime() - deadline > 0)) {
          // The server allows fewer sessions than the settings say, or has yet to free one.
          Thread.sleep(PAUSE.toMillis());
        } else if (!isRefusal(e) && !reconnected && (alone || !session.isOpen())) {
          // Under others, only the keep-alive may take a slow connection for a dead one.
          session.close(true);
          reconnected = true;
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
    return route.get(0).connection().session(route.get(0).expected(), jump, timeout);
  }

  private synchronized SharedConnection take(SshLogin login) {
    SharedConnection connection = connections.computeIfAbsent(login, any -> new SharedConnection());
    connection.users++;
    connection.uses++;
    return connection;
  }

  private synchronized void release(Hop hop) {
    long uses = hop.connection().uses;
    if (--hop.connection().users == 0) {
      connector.later(LONGEST_IDLE, () -> dropUnlessUsed(hop, uses));
    }
  }

  private void dropUnlessUsed(Hop hop, long uses) {
    synchronized (this) {
      if (hop.connection().uses != uses) {
        return;
      }
      connections.remove(hop.expected().login());
    }
    Optional.ofNullable(hop.connection().session).ifPresent(session -> session.close(false));
  }

  @Override
  public void close() {
    connector.close();
  }

  /** The connection of one login, made again whenever it is lost. */
  private final class SharedConnection {
    private final Semaphore sessions = new Semaphore(settings.maxSessions(), true);
    private final Lock connecting = new ReentrantLock();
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
      connecting.lockInterruptibly();
      try {
        ClientSession present = session;
        HostUnreachable meanwhile = lastFailure;
        if (present != null && present.isOpen()) {
          return present;
        } else if (meanwhile != null && meanwhile != before) {
          // Otherwise all who wait would each sit out a time-out of their own.
          throw meanwhile;
        }
        return logIn(expected, jump, timeout);
      } finally {
        connecting.unlock();
      }
    }

    private ClientSession logIn(
        HostKeys.Expected expected, Optional<ClientSession> jump, Duration timeout)
        throws IOException {
      try {
        ClientSession fresh = connector.logIn(expected, jump, timeout);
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
