package dev.orrery.engine.execution;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Topology;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Keeps an engine's executions within its heap. One that cannot fit is refused, and one that does
 * not fit beside the others waits for them.
 *
 * <p>The sizes are those that an update, the largest workflow, was measured to take. They leave out
 * the values of inputs and properties.
 */
public final class HeapBudget {
  private static final long ENGINE_BYTES = 24L << 20;
  private static final long NODE_BYTES = 3 * 1024;
  private static final long INSTANCE_BYTES = 9 * 1024;
  private static final long LINK_BYTES = 400;
  private static final long LINK_WITH_OPERATIONS_BYTES = 4 * 1024;

  private final long available;
  private final String setting;
  private long reserved;

  /** Without a setting it is the heap, less what the engine itself and the collector need. */
  public HeapBudget(Optional<Long> configured) {
    long heap = Runtime.getRuntime().maxMemory();
    available = configured.orElse(Math.max(heap / 4, heap / 10 * 9 - ENGINE_BYTES));
    setting =
        configured.isPresent()
            ? "orrery.executions.memory"
            : "the JVM's -Xmx (for bin/orrery, in JAVA_OPTS)";
  }

  /** Refuses a deployment whose executions could not run even alone. */
  public void requireRoomFor(Topology topology) {
    long needed = bytesFor(topology);
    if (needed > available) {
      throw Refusal.unsupported(
          "running %d node instances takes about %d MiB of memory, and there are %d MiB; raise %s"
              .formatted(
                  topology.instances().size(), mebibytes(needed), mebibytes(available), setting));
    }
  }

  Reservation newReservation() {
    return new Reservation();
  }

  /** One driver's share. It is empty at first. */
  final class Reservation {
    private long bytes;
    private boolean released;

    /**
     * Takes the room that this topology needs, if the other executions leave it.
     *
     * @throws Refusal if they do not
     */
    void takeIfFree(Topology topology) {
      long needed = bytesFor(topology);
      synchronized (HeapBudget.this) {
        if (reserved > 0 && reserved + needed > available) {
          throw new Refusal(
              Refusal.Reason.OVERLOADED,
              "other executions hold the memory that this one needs; to run more at once, raise "
                  + setting);
        }
        set(needed);
      }
    }

    /** For work that others may be waiting for, and that therefore must not wait for them. */
    void take(Topology topology) {
      set(bytesFor(topology));
    }

    void release() {
      synchronized (HeapBudget.this) {
        set(0);
        released = true;
      }
    }

    private void set(long needed) {
      synchronized (HeapBudget.this) {
        if (!released) {
          reserved += needed - bytes;
          bytes = needed;
        }
      }
    }
  }

  private static long bytesFor(Topology topology) {
    Map<String, Node> nodes = topology.plan().nodes();
    long bytes = nodes.size() * NODE_BYTES;
    for (NodeInstance instance : topology.instances()) {
      Node node = Objects.requireNonNull(nodes.get(instance.nodeId()));
      bytes += INSTANCE_BYTES;
      for (Link link : instance.links()) {
        Relationship along = node.relationships().get(link.relationship());
        bytes +=
            along.sourceOperations().isEmpty() && along.targetOperations().isEmpty()
                ? LINK_BYTES
                : LINK_WITH_OPERATIONS_BYTES;
      }
    }
    return bytes;
  }

  private static long mebibytes(long bytes) {
    return (bytes + (1 << 20) - 1) >> 20;
  }
}
