package dev.orrery.engine.operation;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** Bounds how many operations run at once in the whole engine. First come, first served. */
public final class ConcurrencyLimiter {
  private final Set<Ticket> waiting = new LinkedHashSet<>();
  private int free;

  public ConcurrencyLimiter(int count) {
    free = count;
  }

  /** Asks for a slot. {@code whenGranted} is called only if the ticket has to wait for it. */
  public synchronized Ticket request(Runnable whenGranted) {
    Ticket ticket = new Ticket(whenGranted);
    if (free > 0) {
      free--;
      ticket.granted = true;
    } else {
      waiting.add(ticket);
    }
    return ticket;
  }

  /** A slot, or a place in the queue for one. */
  public final class Ticket {
    private final Runnable whenGranted;
    private boolean granted;

    private Ticket(Runnable whenGranted) {
      this.whenGranted = whenGranted;
    }

    public boolean isGranted() {
      synchronized (ConcurrencyLimiter.this) {
        return granted;
      }
    }

    /** Gives up the slot or the place. */
    public void release() {
      handOver().ifPresent(next -> next.whenGranted.run());
    }

    private Optional<Ticket> handOver() {
      synchronized (ConcurrencyLimiter.this) {
        waiting.remove(this);
        if (!granted) {
          return Optional.empty();
        }
        granted = false;
        if (waiting.isEmpty()) {
          free++;
          return Optional.empty();
        }
        Ticket next = waiting.iterator().next();
        waiting.remove(next);
        next.granted = true;
        return Optional.of(next);
      }
    }
  }
}
