package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.topology.ExistingInstances.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses which instances of a node or a group stay, where there are too many. */
final class RemainingInstances {
  private static final int UNRANKED = 0;
  private static final int SOLE_TARGET = 1;
  private static final int SPARED = 2;

  private final int count;

  /** The lowest go first. */
  private final Map<String, Integer> ranks = new HashMap<>();

  /** {@code soleTargets} are the instances at which {@code all_to_one} links end. */
  RemainingInstances(
      String name, Resize resize, ExistingInstances existing, List<String> soleTargets) {
    count = resize.count();
    soleTargets.forEach(
        id -> existing.holder(id, name).ifPresent(it -> ranks.put(it, SOLE_TARGET)));
    resize
        .removeLast()
        .forEach(id -> existing.holder(id, name).ifPresent(it -> ranks.put(it, SPARED)));
    List<String> first = resize.removeFirst();
    for (int i = first.size() - 1; i >= 0; i--) {
      int rank = i - first.size();
      existing.holder(first.get(i), name).ifPresent(it -> ranks.put(it, rank));
    }
  }

  /** Those that stay of the instances in one parent. Both lists have the oldest first. */
  List<Member> among(List<Member> present) {
    if (present.size() <= count) {
      return present;
    }
    List<Member> leavingFirst = new ArrayList<>(present);
    Collections.reverse(leavingFirst);
    leavingFirst.sort(Comparator.comparingInt(each -> ranks.getOrDefault(each.id(), UNRANKED)));
    Set<Member> leaving = new HashSet<>(leavingFirst.subList(0, present.size() - count));
    return present.stream().filter(each -> !leaving.contains(each)).toList();
  }
}
