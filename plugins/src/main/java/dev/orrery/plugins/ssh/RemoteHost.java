package dev.orrery.plugins.ssh;

import dev.orrery.api.Digest;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Another machine, as one attempt reaches it.
 *
 * @param timeout for each try to connect
 * @param longestWait the blueprint's own limit on waiting for the host, if it has one
 */
public record RemoteHost(
    RemoteHosts hosts,
    Invocation invocation,
    SshLogin login,
    HostKeys hostKeys,
    Duration timeout,
    Optional<Duration> longestWait) {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);

  /** The same, with a blueprint's own limits on the length and the number of tries. */
  public RemoteHost limitedTo(Optional<Duration> eachTry, Optional<Integer> tries) {
    Duration limit = eachTry.filter(given -> !given.isZero()).orElse(timeout);
    return new RemoteHost(
        hosts,
        invocation,
        login,
        hostKeys,
        limit,
        tries.map(count -> limit.multipliedBy(count - 1L)));
  }

  /** The key of this host's login or of a jump host's, for a program that cannot unlock one. */
  public Optional<byte[]> unlockedKeyOf(SshLogin hop) throws IOException {
    Optional<KeyPair> key = hosts.connections().keyOf(hop);
    return key.isEmpty() ? Optional.empty() : Optional.of(PrivateKeys.unlockedText(key.get()));
  }

  /** It first ends whatever an earlier attempt of this instance has left running there. */
  public RemoteWorkspace workspace(RemoteLocation location)
      throws IOException, InterruptedException {
    String owner = invocation.executionId() + "/" + invocation.subject().runner().id();
    return RemoteWorkspace.open(
        new RemoteShell(hosts.connections(), login, hostKeys, timeout),
        location,
        Digest.of(Utf8.encode(owner)).hex().substring(0, 16));
  }

  /** Waits while the host may be booting. One that is may also refuse logins for a while. */
  public Outcome outcomeOf(HostUnreachable failure) {
    String why = String.valueOf(failure.getMessage());
    Duration waited = invocation.waited();
    boolean known = hostKeys.isKnown(login);
    Duration limit =
        longestWait.orElse(
            known ? hostKeys.settings().reconnectTime() : hostKeys.settings().bootTime());
    if (waited.compareTo(limit) < 0 && !(failure.answered() && waited.isZero())) {
      Duration pause =
          ObjectUtils.min(ObjectUtils.max(waited.dividedBy(2), SHORTEST_PAUSE), LONGEST_PAUSE);
      return Outcome.await(why, pause);
    }
    return known || longestWait.isPresent() || failure.answered()
        ? Outcome.failed(why)
        : Outcome.aborted(
            "%s; gave up after %d s (orrery.ssh.boot-time)".formatted(why, waited.toSeconds()));
  }
}
