package dev.orrery.engine.instance.state;

import dev.orrery.dsl.api.plan.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets the relationship operations on one target read it in turn, so that none writes from a stale
 * read and has to run again. Once an operation has ended without writing what it read, its other
 * attempts read side by side.
 *
 * <p>An attempt takes one turn at most, when it runs already, so nothing waits in a circle. None of
 * this is journaled: the check of each write is what keeps it from losing another.
 */
public final class TargetReadLocks {
  /** Attempts that run the same code, and so will probably do the same. */
  public record Kind(String operation, String sourceNodeId, Operation mapping) {}

  /** What an attempt that had the turn has shown of its kind. */
  public enum Finding {
    WROTE,
    ONLY_READ,
    FAILED,
    NOTHING
  }

  private enum Usage {
    UNKNOWN,
    /** A second failure frees the rest: perhaps they wait for each other. */
    FAILED_ONCE,
    READS,
    WRITES,
    /** It has written after it was taken for a reader, and is not taken for one again. */
    MIXED;

    Usage after(Finding finding) {
      if (this == MIXED || finding == Finding.NOTHING) {
        return this;
      } else if (finding == Finding.WROTE) {
        return this == READS ? MIXED : WRITES;
      } else if (finding == Finding.ONLY_READ || this == FAILED_ONCE) {
        return READS;
      }
      return this == UNKNOWN ? FAILED_ONCE : this;
    }
  }

  /** One attempt's place. It is compared by identity. */
  public static final class Claim {
    private final Kind kind;
    private final Runnable whenGranted;

    public Claim(Kind kind, Runnable whenGranted) {
      this.kind = kind;
      this.whenGranted = whenGranted;
    }
  }

  private final Set<Claim> holders = new LinkedHashSet<>();
  private final Set<Claim> waiting = new LinkedHashSet<>();
  private final Map<Kind, Usage> habits = new HashMap<>();
  private final Set<String> operationsThatRead = new HashSet<>();
  private final Set<String> operationsThatWrite = new HashSet<>();

  /** The instances with changes to the target that may yet be stored, or be found to have been. */
  private final Set<String> unsettled = new HashSet<>();

  private long ended;

  /** Says whether the claim has its turn now. If not, it is queued. */
  public synchronized boolean take(Claim claim) {
    boolean free = admits(claim.kind);
    (free ? holders : waiting).add(claim);
    return free;
  }

  /** Lets the claim read without waiting any longer. */
  public synchronized void force(Claim claim) {
    waiting.remove(claim);
    holders.add(claim);
  }

  /** Grows for as long as the queue moves. */
  public synchronized long ended() {
    return ended;
  }

  public void release(Claim claim, Finding finding) {
    end(claim, finding);
    grantTurns();
  }

  private synchronized void end(Claim claim, Finding finding) {
    waiting.remove(claim);
    if (holders.remove(claim)) {
      ended++;
      habits.put(claim.kind, habitOf(claim.kind).after(finding));
      if (habitOf(claim.kind) == Usage.READS) {
        operationsThatRead.add(claim.kind.operation());
      } else if (finding == Finding.WROTE) {
        operationsThatWrite.add(claim.kind.operation());
      }
    }
  }

  /** Keeps readers out for an instance whose attempt may have lost its turn in a restart. */
  public synchronized void unsettledBy(String instanceId) {
    unsettled.add(instanceId);
  }

  public void settledBy(String instanceId) {
    synchronized (this) {
      unsettled.remove(instanceId);
    }
    grantTurns();
  }

  private void grantTurns() {
    List<Claim> granted = new ArrayList<>();
    synchronized (this) {
      for (Iterator<Claim> queue = waiting.iterator(); queue.hasNext(); ) {
        Claim next = queue.next();
        if (admits(next.kind)) {
          queue.remove();
          holders.add(next);
          granted.add(next);
        }
      }
    }
    granted.forEach(next -> next.whenGranted.run());
  }

  public synchronized boolean admits(Kind kind) {
    boolean mayWrite = mayWrite(kind);
    return habitOf(kind) == Usage.READS
        || (unsettled.isEmpty()
            && holders.stream()
                .noneMatch(
                    holder -> holder.kind.equals(kind) || (mayWrite && mayWrite(holder.kind))));
  }

  /** Many nodes may each have their own script for one operation, and all only read. */
  private boolean mayWrite(Kind kind) {
    return switch (habitOf(kind)) {
      case READS -> false;
      case WRITES, MIXED -> true;
      case UNKNOWN, FAILED_ONCE ->
          !operationsThatRead.contains(kind.operation())
              || operationsThatWrite.contains(kind.operation());
    };
  }

  private Usage habitOf(Kind kind) {
    return habits.getOrDefault(kind, Usage.UNKNOWN);
  }
}
