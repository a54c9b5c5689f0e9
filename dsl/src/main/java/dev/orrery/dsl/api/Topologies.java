package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.topology.ExistingInstances;
import dev.orrery.dsl.topology.TopologyBuilder;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Makes a topology from one that exists, in time proportional to its instances and links. Instances
 * that stay keep their ids and indexes. A new one gets the highest index among them plus one. Links
 * are made again, and {@code all_to_one} keeps its target for as long as that stays.
 *
 * <p>{@code newInstanceId} gives a whole new id for an instance of the named node or scaling group.
 * For the same arguments it is asked in the same order.
 */
public final class Topologies {
  private Topologies() {}

  /**
   * Changes the counts of nodes and scaling groups, in every instance of what holds them. Contents
   * come and go with their container. An unknown name is an error, and so is a count outside {@code
   * min_instances} and {@code max_instances}.
   */
  public static Compilation<TopologyChange> resize(
      Layout current, Map<String, Resize> counts, UnaryOperator<String> newInstanceId) {
    DiagnosticReport report = new DiagnosticReport();
    return change(
        current, report.finish(TopologyBuilder.resize(current, counts, newInstanceId, report)));
  }

  /**
   * Instantiates another plan, or the same with other inputs. An instance stays when its node does,
   * in the same container and scaling groups. A count that was scaled stays too, moved into the new
   * bounds, unless the plan now gives another count or another container.
   *
   * @param plan as compiled, with its inputs not yet folded
   * @param inputs all that are given, as for {@link BlueprintCompiler#instantiate}
   */
  public static Compilation<TopologyChange> carryOver(
      Layout current,
      Plan plan,
      Value.Dict inputs,
      UnaryOperator<String> newInstanceId,
      Secrecy secrecy) {
    DiagnosticReport report = new DiagnosticReport();
    return change(
        current,
        report.finish(
            TopologyBuilder.run(
                plan, inputs, ExistingInstances.in(current), newInstanceId, secrecy, report)));
  }

  /**
   * What the hints of a {@link Resize} may name: the id of each instance of this node or scaling
   * group, and of all that these hold, with the id of the instance that it stands for.
   */
  public static Map<String, String> holders(Layout current, String name) {
    return ExistingInstances.in(current).holders(name);
  }

  private static Compilation<TopologyChange> change(Layout current, Compilation<Topology> next) {
    return next.map(topology -> TopologyChange.between(current, new Layout(topology)));
  }
}
