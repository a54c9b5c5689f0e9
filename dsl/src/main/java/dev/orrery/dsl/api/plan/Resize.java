package dev.orrery.dsl.api.plan;

import java.util.List;

/**
 * A new count for a node or a scaling group. The hints matter only when instances go. In them, the
 * id of a member or of a contained instance stands for the instance that holds it, and an id that
 * stands for nothing is passed over. Where they leave a choice, the newest go, and the target of an
 * {@code all_to_one} relationship stays.
 *
 * @param count how many instances there shall be in each instance of what holds it
 * @param removeFirst the instances to go first, in this order
 * @param removeLast the instances that go only when no other is left
 */
public record Resize(int count, List<String> removeFirst, List<String> removeLast) {
  public Resize {
    removeFirst = List.copyOf(removeFirst);
    removeLast = List.copyOf(removeLast);
  }

  /** A count with no hints. */
  public static Resize to(int count) {
    return new Resize(count, List.of(), List.of());
  }
}
