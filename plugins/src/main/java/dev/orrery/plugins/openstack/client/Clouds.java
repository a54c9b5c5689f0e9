package dev.orrery.plugins.openstack.client;

import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** An engine's sessions. Nothing is started until the first is asked for. */
public final class Clouds {
  private static final int MOST_SESSIONS = 1000;

  private final Duration timeout;
  private final InstantSource clock;
  private final Map<Trust, Wire> wires = new HashMap<>();
  private final Map<Map.Entry<Account, Trust>, Session> sessions = new HashMap<>();

  public Clouds(Duration timeout, InstantSource clock) {
    this.timeout = timeout;
    this.clock = clock;
  }

  /** The cloud, as one attempt reaches it. */
  public synchronized Cloud of(Account account, Cloud.Turn turn) {
    if (sessions.size() >= MOST_SESSIONS) {
      forget();
    }
    Trust trust = Trust.of(account);
    Wire wire = wires.computeIfAbsent(trust, any -> new Wire(trust.client(timeout), timeout));
    return new Cloud(
        sessions.computeIfAbsent(
            Map.entry(account, trust), any -> new Session(account, wire, clock)),
        turn,
        0);
  }

  /** An HTTP client's threads end when nothing refers to it. */
  public synchronized void forget() {
    sessions.clear();
    wires.clear();
  }
}
