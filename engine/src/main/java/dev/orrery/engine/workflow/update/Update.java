package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.workflow.EngineContext;
import dev.orrery.engine.workflow.Given;
import dev.orrery.engine.workflow.lifecycle.DependencyOrder;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Moves a deployment to another blueprint or other inputs. What goes is taken down first, so the
 * topology never drops an instance that exists; what is left to do then stands in the {@link
 * Backlog}.
 */
public final class Update implements Workflow {

  public static final String NAME = "update";
  private static final String FROM = "from";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Map<String, Parameter> parameters() {
    return Options.declared();
  }

  @Override
  public void check(WorkflowContext context) {
    Options options = Options.of(context);
    Transition transition = sketch(context, options);
    new ChildInputs(context, targetOf(context, options)).check(transition);
    context.requireRunnable(transition.after(), transition.foreseen());
  }

  @Override
  public Next next(WorkflowContext context) {
    Options options = Options.of(context);
    List<PhaseResult> earlier = context.earlier();
    if (Given.to(context).isOn(Options.PREVIEW)) {
      return earlier.isEmpty() ? preview(context, options) : Next.success();
    }
    if (earlier.isEmpty()) {
      return leaveOldPlan(context, options, Stage.UNLINK);
    }
    PhaseResult last = earlier.get(earlier.size() - 1);
    Stage stage = Stage.of(last);
    if (!last.succeeded() && !stage.goesOnAfterFailure(options)) {
      return Next.endingAs(last);
    }
    return stage.compareTo(Stage.ADOPT) < 0
        ? leaveOldPlan(context, options, stage == Stage.UNLINK ? Stage.UNINSTALL : Stage.ADOPT)
        : new Convergence(context, options).after(last);
  }

  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    if (earlier.isEmpty() || Given.to(context).isOn(Options.PREVIEW)) {
      return Optional.empty();
    }
    PhaseResult last = earlier.get(earlier.size() - 1);
    boolean over =
        last.unfinished().isEmpty()
            && Stage.of(last).compareTo(Stage.ADOPT) > 0
            && next(context) instanceof Next.End end
            && end.error().isPresent();
    return over
        ? Optional.of("it has done all else; update again to repeat what failed")
        : Optional.empty();
  }

  private static Transition sketch(WorkflowContext context, Options options) {
    return Transition.sketch(
        Standing.of(context), context.planOf(targetOf(context, options)), options);
  }

  /** An upload under the same id must not change an update that has begun. */
  private static BlueprintVersion targetOf(WorkflowContext context, Options options) {
    return context.earlier().isEmpty()
        ? options.blueprintId().map(context::uploaded).orElseGet(context::blueprint)
        : BlueprintVersion.fromValue(context.earlier().get(0).memo());
  }

  private static Next leaveOldPlan(WorkflowContext context, Options options, Stage from) {
    BlueprintVersion target = targetOf(context, options);
    Standing standing = Standing.of(context);
    Plan plan = context.planOf(target);
    Optional<Next.Phase> takingDown = Optional.empty();
    if (from != Stage.ADOPT) {
      Transition sketch = Transition.sketch(standing, plan, options);
      takingDown =
          (from == Stage.UNLINK ? Stage.UNLINK.running(sketch.unlinking()) : takingDown)
              .or(() -> Stage.UNINSTALL.running(sketch.uninstalling()));
    }
    Value memo = ((Value.Dict) target.toValue()).with(FROM, standing.revision().toValue());
    return takingDown
        .orElseGet(
            () ->
                adoption(
                    EngineContext.of(context),
                    Transition.to(standing, plan, options, context::newInstanceId),
                    target))
        .remembering(memo);
  }

  /** The revision that an update which has begun moves away from. */
  static Optional<PlanRevision> originOf(WorkflowContext context) {
    return ((Value.Dict) context.earlier().get(0).memo()).get(FROM).map(PlanRevision::fromValue);
  }

  private static Next.Phase adoption(
      EngineContext context, Transition transition, BlueprintVersion target) {
    Schedule notes =
        transition.noting(
            (earlier, path) -> !context.fileOf(earlier, path).equals(context.fileOf(target, path)));
    return Next.phase(Stage.ADOPT.label(), notes).adopting(target, transition.after().topology());
  }

  /** Only an instance can announce, so the first speaks for all. */
  private static Next preview(WorkflowContext context, Options options) {
    Layout layout = context.layout();
    Transition sketch = sketch(context, options);
    Stream<String> steps =
        sketch.steps().stream()
            .map(step -> step.kind().label() + " " + String.join(".", step.path()));
    Stream<String> instances =
        new Previews(sketch)
            .instances().stream()
                .map(
                    each ->
                        "%s %s (%s)"
                            .formatted(each.treatment().label(), each.instance(), each.reason()));
    List<Step> lines =
        Stream.concat(steps, instances)
            .<Step>map(line -> new Step.Announce("Preview: " + line))
            .toList();
    return Next.phase(
        Options.PREVIEW,
        DependencyOrder.none(
            layout.topology().instances().stream().limit(1).toList(), first -> lines));
  }
}
