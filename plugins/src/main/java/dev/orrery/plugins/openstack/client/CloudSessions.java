package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.WebClient;
import dev.orrery.dsl.api.support.LruMap;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** An engine's sessions. Nothing is started until the first is asked for. */
public final class CloudSessions {
  private static final int MOST_SESSIONS = 1000;

  private final Duration timeout;
  private final InstantSource clock;
  private final Map<Map.Entry<CertificateTrust, NetworkSettings>, CloudHttp> clients =
      new HashMap<>();
  private final Map<Map.Entry<Account, CloudHttp>, KeystoneSession> sessions =
      new LruMap<>(MOST_SESSIONS);

  public CloudSessions(Duration timeout, InstantSource clock) {
    this.timeout = timeout;
    this.clock = clock;
  }

  /** The cloud, as one attempt reaches it. */
  public synchronized CloudClient of(
      Account account, NetworkSettings network, CloudClient.Turn turn) {

    CertificateTrust trust = CertificateTrust.of(account);
    CloudHttp http =
        clients.computeIfAbsent(
            Map.entry(trust, network),
            any ->
                new CloudHttp(
                    new WebClient(network, trust.forTls(), timeout, Duration.ZERO), timeout));
    return new CloudClient(
        sessions.computeIfAbsent(
            Map.entry(account, http), any -> new KeystoneSession(account, http, clock)),
        turn,
        0);
  }

  /** Closes the connections, and forgets the tokens. */
  public synchronized void forget() {
    sessions.clear();
    clients.values().forEach(http -> http.http().close());
    clients.clear();
  }
}
