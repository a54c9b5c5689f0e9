package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.WebClient;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** An engine's sessions. Nothing is started until the first is asked for. */
public final class Clouds {
  private static final int MOST_SESSIONS = 1000;

  private final Duration timeout;
  private final InstantSource clock;
  private final Map<Map.Entry<Trust, NetworkSettings>, Wire> wires = new HashMap<>();
  private final Map<Map.Entry<Account, Wire>, Session> sessions = new HashMap<>();

  public Clouds(Duration timeout, InstantSource clock) {
    this.timeout = timeout;
    this.clock = clock;
  }

  /** The cloud, as one attempt reaches it. */
  public synchronized Cloud of(Account account, NetworkSettings network, Cloud.Turn turn) {
    if (sessions.size() >= MOST_SESSIONS) {
      sessions.clear();
    }
    Trust trust = Trust.of(account);
    Wire wire =
        wires.computeIfAbsent(
            Map.entry(trust, network),
            any ->
                new Wire(new WebClient(network, trust.forTls(), timeout, Duration.ZERO), timeout));
    return new Cloud(
        sessions.computeIfAbsent(
            Map.entry(account, wire), any -> new Session(account, wire, clock)),
        turn,
        0);
  }

  /** Closes the connections, and forgets the tokens. */
  public synchronized void forget() {
    sessions.clear();
    wires.values().forEach(wire -> wire.http().close());
    wires.clear();
  }
}
