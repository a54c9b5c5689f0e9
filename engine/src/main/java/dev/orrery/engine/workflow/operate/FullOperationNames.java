package dev.orrery.engine.workflow.operate;

import dev.orrery.api.OperationRef;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts full names in place of the short ones that a workflow may give its operations. */
public final class FullOperationNames {
  private FullOperationNames() {}

  /**
   * The phase as it is journaled.
   *
   * @param layout the one that its schedule runs in
   * @throws Refusal if a name fits no operation, or several
   */
  public static Next.Phase of(Next.Phase phase, Layout layout) {
    List<Segment> segments =
        phase.schedule().segments().stream().map(each -> of(each, layout)).toList();
    return new Next.Phase(
        phase.name(),
        new Schedule(segments),
        phase.topology(),
        phase.blueprint(),
        phase.errands(),
        phase.memo());
  }

  private static Segment of(Segment segment, Layout layout) {
    if (segment.steps().isEmpty()) {
      return segment;
    }
    Node node = layout.nodeOf(layout.instance(segment.instanceId().orElseThrow()));
    List<Step> steps =
        segment.steps().stream()
            .map(step -> step instanceof Step.RunOperation run ? of(run, node) : step)
            .toList();
    return new Segment(segment.instanceId(), steps, segment.after(), segment.afterFailureOf());
  }

  private static Step.RunOperation of(Step.RunOperation step, Node node) {
    // Only built-in workflows run a step under an earlier plan, and they give full names.
    if (PlanRevision.of(step).isPresent()) {
      return step;
    }
    String name = OperationName.meantBy(step, node).orElseThrow(() -> unknown(step, node));
    return name.equals(step.name()) && step.cleanUp().isEmpty()
        ? step
        : new Step.RunOperation(
            name,
            step.along(),
            step.inputs(),
            step.onFailure(),
            step.untilTrue(),
            step.cleanUp().stream().map(each -> of(each, node)).toList());
  }

  private static Refusal unknown(Step.RunOperation step, Node node) {
    String owner =
        step.along()
            .map(
                along ->
                    "the %s side of the relationship from '%s' to '%s'"
                        .formatted(
                            along.side().label(),
                            node.id(),
                            node.relationships().get(along.link().relationship()).targetId()))
            .orElse("the node '%s'".formatted(node.id()));
    return Refusal.invalid(
        "the workflow runs '%s', and %s has no such operation (it has %s)"
            .formatted(step.name(), owner, OperationName.listed(step.choicesIn(node).keySet())));
  }

  /** The same operation under its full name. One that the layout lacks stays as it is. */
  public static OperationRef of(OperationRef operation, Layout layout) {
    return layout
        .find(operation.instanceId())
        .map(layout::nodeOf)
        .flatMap(node -> OperationName.meantBy(Step.runAt(operation, operation.name()), node))
        .map(name -> new OperationRef(operation.instanceId(), name, operation.relationship()))
        .orElse(operation);
  }

  /** A read-only view that also finds an operation by a short name. */
  public static <V> Map<OperationRef, V> keyed(
      Map<OperationRef, V> values, Supplier<Layout> layout) {
    return new AbstractMap<>() {
      @Override
      public Set<Entry<OperationRef, V>> entrySet() {
        return Collections.unmodifiableMap(values).entrySet();
      }

      @Override
      public @Nullable V get(@Nullable Object key) {
        V exact = values.get(key);
        return exact == null
                && key instanceof OperationRef operation
                && !operation.name().startsWith(OperationName.CLOUDIFY)
            ? values.get(FullOperationNames.of(operation, layout.get()))
            : exact;
      }

      @Override
      public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
      }
    };
  }
}
