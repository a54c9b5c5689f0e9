package dev.orrery.plugins.ssh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.orrery.plugins.input.BadInput;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.UnresolvedAddressException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.client.session.forward.ExplicitPortForwardingTracker;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.future.CancelOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.io.IoUtils;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.core.CoreModuleProperties;

/** Makes SSH connections. Nothing of this machine's own {@code ~/.ssh} has a say in them. */
final class SshConnector implements AutoCloseable {
  private static final AttributeRepository.AttributeKey<Check> CHECK =
      new AttributeRepository.AttributeKey<>();

  /** Judges a host's key before any credential is sent. */
  private record Check(HostKeys.Expected expected, AtomicReference<BadInput> objection) {
    boolean accepts(PublicKey key) {
      Optional<BadInput> found = expected.refusalOf(PublicKeyEntry.toString(key));
      found.ifPresent(objection::set);
      return found.isEmpty();
    }

    /** A host has a key of each type, and must be asked for the one that we know. */
    List<NamedFactory<Signature>> preferred(List<NamedFactory<Signature>> all) {
      return all.stream()
          .filter(each -> !each.getName().contains("-cert-"))
          .sorted(Comparator.comparing(each -> !knowsKeyFor(each.getName())))
          .toList();
    }

    private boolean knowsKeyFor(String algorithm) {
      String type = KeyUtils.getCanonicalKeyType(algorithm);
      return expected.keys().anyMatch(key -> key.startsWith(type + " "));
    }
  }

  private static final Duration KEY_MEMORY = Duration.ofMinutes(10);

  private record LockedKey(String text, Optional<String> passphrase) {}

  private final SshClient client = SshClient.setUpDefaultClient();
  private final Map<LockedKey, KeyPair> unlocked = new ConcurrentHashMap<>();

  SshConnector(SshSettings settings) {
    client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    client.setServerKeyVerifier((session, address, key) -> checkOf(session).accepts(key));
    client.addSessionListener(
        new SessionListener() {
          @Override
          public void sessionCreated(Session session) {
            session.setSignatureFactories(
                checkOf((ClientSession) session).preferred(client.getSignatureFactories()));
          }
        });
    CoreModuleProperties.TCP_NODELAY.set(client, true);
    CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
    CoreModuleProperties.NIO2_READ_TIMEOUT.set(client, Duration.ZERO);
    CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, settings.keepAlive());
    CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
    client.start();
  }

  private static Check checkOf(ClientSession session) {
    return session.getConnectionContext().getAttribute(CHECK);
  }

  /**
   * Connects and logs in.
   *
   * @param jump the connection to the login's jump host
   */
  ClientSession logIn(HostKeys.Expected expected, Optional<ClientSession> jump, Duration timeout)
      throws IOException {
    SshLogin login = expected.login();
    Optional<KeyPair> key = keyOf(login);
    Check check = new Check(expected, new AtomicReference<>());
    ClientSession session = connect(login, check, jump, timeout);
    try {
      key.ifPresent(session::addPublicKeyIdentity);
      login.password().ifPresent(session::addPasswordIdentity);
      var unused = session.auth().verify(timeout);
      return session;
    } catch (IOException e) {
      session.close(true);
      BadInput objection = check.objection().get();
      if (objection != null) {
        throw objection;
      }
      throw e instanceof SshException ssh
              && ssh.getDisconnectCode()
                  == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE
          ? refused(login, key)
          : unreachable(login, jump, timeout, e);
    }
  }

  /** A key may take seconds to unlock, so that is done once for many hosts and many tries. */
  Optional<KeyPair> keyOf(SshLogin login) {
    return login
        .key()
        .map(text -> new LockedKey(text, login.passphrase()))
        .map(locked -> unlocked.computeIfAbsent(locked, any -> unlock(locked, login)));
  }

  private KeyPair unlock(LockedKey locked, SshLogin login) {
    KeyPair key = PrivateKeys.parse(locked.text(), locked.passphrase(), login.toString());
    later(KEY_MEMORY, () -> unlocked.remove(locked));
    return key;
  }

  private ClientSession connect(
      SshLogin login, Check check, Optional<ClientSession> jump, Duration timeout)
      throws IOException {
    SshdSocketAddress address = new SshdSocketAddress(login.host(), login.port());
    Optional<ExplicitPortForwardingTracker> tunnel = Optional.empty();
    try {
      if (jump.isPresent()) {
        tunnel =
            Optional.of(
                jump.get()
                    .createLocalPortForwardingTracker(
                        SshdSocketAddress.LOCALHOST_ADDRESS, address));
        address = tunnel.get().getBoundAddress();
      }
      ClientSession session =
          client
              .connect(
                  login.user(),
                  address.getHostName(),
                  address.getPort(),
                  AttributeRepository.ofKeyValuePair(CHECK, check))
              .verify(timeout, CancelOption.CANCEL_ON_TIMEOUT, CancelOption.CANCEL_ON_INTERRUPT)
              .getSession();
      tunnel.ifPresent(open -> session.addCloseFutureListener(any -> IoUtils.closeQuietly(open)));
      return session;
    } catch (IOException | UnresolvedAddressException e) {
      tunnel.ifPresent(IoUtils::closeQuietly);
      throw unreachable(login, jump, timeout, e);
    }
  }

  /** By design, an SSH server does not say whether it was the user or the credential. */
  private static HostUnreachable refused(SshLogin login, Optional<KeyPair> key) {
    String offered =
        Stream.concat(
                key.map(pair -> "the key " + KeyUtils.getFingerPrint(pair.getPublic())).stream(),
                login.password().map(any -> "the password").stream())
            .collect(joining(" and "));
    return new HostUnreachable(
        "%s refused the user '%s' with %s: it has no such user, or does not accept that for it"
            .formatted(login.place(), login.user(), offered),
        true);
  }

  private static IOException unreachable(
      SshLogin login, Optional<ClientSession> jump, Duration timeout, Exception e) {
    if (e instanceof InterruptedIOException interrupted) {
      return interrupted;
    }
    Throwable cause = ExceptionUtils.getRootCause(e);
    String why =
        cause instanceof UnresolvedAddressException
            ? "its name is unknown"
            : cause instanceof TimeoutException || cause instanceof CancellationException
                ? "it does not answer"
                : jump.flatMap(through -> forwardingFailure(through, login, timeout))
                    .orElse(
                        cause instanceof SocketException
                            ? String.valueOf(cause.getMessage())
                            : "no SSH server answered (" + cause.getMessage() + ")");
    return new HostUnreachable(
        "cannot reach %s on port %d%s: %s"
            .formatted(
                login.host(),
                login.port(),
                login.jump().map(hop -> " through " + hop.host()).orElse(""),
                why),
        false);
  }

  /**
   * A tunnel only closes when the jump host refuses, so this asks it again, for its reason.
   *
   * @throws BadInput if it forbids forwarding, which no waiting fixes
   */
  private static Optional<String> forwardingFailure(
      ClientSession jump, SshLogin login, Duration timeout) {
    try {
      ClientChannel channel =
          jump.createDirectTcpipChannel(
              SshdSocketAddress.LOCALHOST_ADDRESS,
              new SshdSocketAddress(login.host(), login.port()));
      try {
        var unused = channel.open().verify(timeout);
        return Optional.empty();
      } finally {
        channel.close(true);
      }
    } catch (InterruptedIOException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    } catch (IOException | IllegalStateException e) {
      SshChannelOpenException refusal =
          ExceptionUtils.throwableOfType(e, SshChannelOpenException.class);
      if (refusal != null
          && refusal.getReasonCode() == SshConstants.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED) {
        throw new BadInput(
            ("the jump host %s forbids forwarding to %s on port %d (administratively prohibited):"
                    + " see AllowTcpForwarding and PermitOpen in its sshd_config, and the key's"
                    + " options in its authorized_keys")
                .formatted(login.jump().orElseThrow(), login.host(), login.port()));
      }
      return Optional.ofNullable(refusal).map(said -> "the jump host says: " + said.getMessage());
    }
  }

  void later(Duration delay, Runnable task) {
    if (client.isOpen()) {
      var unused =
          client.getScheduledExecutorService().schedule(task, delay.toMillis(), MILLISECONDS);
    }
  }

  @Override
  public void close() {
    client.stop();
  }
}
