package dev.orrery.engine.operation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Bounds how many operations run at once in the whole engine, and shares those slots between
 * deployments.
 *
 * <p>A free slot goes to the deployment that holds the fewest. A running operation is never stopped
 * for another, so a deployment that is short of its share goes beyond the limit by as much as
 * others hold above theirs. The total stays within twice the limit.
 */
public final class ConcurrencyLimiter {
  private final int limit;

  /** The deployments that hold a slot or wait for one. */
  private final Map<String, Demand> demands = new HashMap<>();

  private final Set<Demand> holders = new HashSet<>();
  private final NavigableSet<Demand> waiting =
      new TreeSet<>(
          Comparator.<Demand>comparingInt(each -> each.held).thenComparingLong(each -> each.turn));
  private long turns;
  private int held;

  /** One deployment's. It is taken out of {@code waiting} while its numbers change. */
  private static final class Demand {
    final Set<Ticket> queue = new LinkedHashSet<>();
    int held;
    long turn;
  }

  public ConcurrencyLimiter(int limit) {
    this.limit = limit;
  }

  /** Asks for a slot. {@code whenGranted} is called only if the ticket has to wait for it. */
  public Ticket request(String deploymentId, Runnable whenGranted) {
    Ticket ticket = new Ticket(deploymentId, whenGranted);
    List<Ticket> granted;
    synchronized (this) {
      Demand demand = demands.computeIfAbsent(deploymentId, any -> new Demand());
      demand.queue.add(ticket);
      if (demand.queue.size() == 1) {
        lineUp(demand);
      }
      granted = grant();
    }
    granted.remove(ticket);
    granted.forEach(other -> other.whenGranted.run());
    return ticket;
  }

  private void lineUp(Demand demand) {
    demand.turn = ++turns;
    waiting.add(demand);
  }

  private List<Ticket> grant() {
    List<Ticket> granted = new ArrayList<>();
    while (!waiting.isEmpty() && (held < limit || mayExceedLimit(waiting.first()))) {
      Demand demand = waiting.first();
      waiting.remove(demand);
      Ticket next = demand.queue.iterator().next();
      demand.queue.remove(next);
      next.granted = true;
      granted.add(next);
      demand.held++;
      held++;
      holders.add(demand);
      if (!demand.queue.isEmpty()) {
        lineUp(demand);
      }
    }
    return granted;
  }

  private boolean mayExceedLimit(Demand demand) {
    int share = Math.max(1, limit / demands.size());
    return demand.held < share
        && held < 2L * limit
        && holders.stream().mapToInt(each -> Math.min(each.held, share)).sum() < limit;
  }

  private synchronized List<Ticket> giveUp(Ticket ticket) {
    Demand demand = demands.get(ticket.deploymentId);
    if (demand == null || !(ticket.granted || demand.queue.remove(ticket))) {
      return List.of();
    }
    waiting.remove(demand);
    if (ticket.granted) {
      ticket.granted = false;
      demand.held--;
      held--;
    }
    if (demand.held == 0) {
      holders.remove(demand);
    }
    if (!demand.queue.isEmpty()) {
      waiting.add(demand);
    } else if (demand.held == 0) {
      demands.remove(ticket.deploymentId);
    }
    return grant();
  }

  /** A slot, or a place in the queue for one. */
  public final class Ticket {
    private final String deploymentId;
    private final Runnable whenGranted;
    private boolean granted;

    private Ticket(String deploymentId, Runnable whenGranted) {
      this.deploymentId = deploymentId;
      this.whenGranted = whenGranted;
    }

    public boolean isGranted() {
      synchronized (ConcurrencyLimiter.this) {
        return granted;
      }
    }

    /** Gives up the slot or the place. */
    public void release() {
      giveUp(this).forEach(next -> next.whenGranted.run());
    }
  }
}
