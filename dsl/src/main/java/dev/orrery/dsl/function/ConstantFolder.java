package dev.orrery.dsl.function;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ExpansionLimit;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.schema.SensitiveMarker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces each call that the plan and the inputs decide by its result. */
public final class ConstantFolder implements PlanRewriter.Rewrite {
  /** Calls may refer to each other in a chain of any length; this many use the stack at once. */
  private static final int MOST_NESTED_CALLS = 24;

  private static final Set<Intrinsic> NAMING_A_NODE =
      Set.of(
          Intrinsic.GET_PROPERTY,
          Intrinsic.GET_ATTRIBUTE,
          Intrinsic.GET_ATTRIBUTES_LIST,
          Intrinsic.GET_ATTRIBUTES_DICT);

  /** One call at one site. Its hash is cheap, and tells equal calls in different places apart. */
  private record Task(Expression.Call call, CallSite site) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Task task && task.call == call && task.site.equals(site);
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(call) + site.hashCode();
    }
  }

  /** Unwinds the stack: the task has failed and been reported, or must be done first. */
  private static final class Unwind extends RuntimeException {
    final transient Optional<Task> doFirst;

    Unwind(Optional<Task> doFirst) {
      super(null, null, false, false);
      this.doFirst = doFirst;
    }
  }

  private final Plan plan;
  private final Map<String, Expression> inputs;
  private final SensitiveMarker marker;
  private final DiagnosticReport report;
  private final Map<Task, Optional<Expression>> outcomes = new HashMap<>();
  private final Set<Task> nested = new HashSet<>();

  private boolean readsAttributesEarly;

  private ConstantFolder(
      Plan plan, Map<String, Expression> inputs, Secrecy secrecy, DiagnosticReport report) {
    this.marker = new SensitiveMarker(secrecy);
    this.plan = plan;
    this.inputs = inputs;
    this.report = report;
  }

  public static Plan run(
      Plan plan, Map<String, Expression> inputs, Secrecy secrecy, DiagnosticReport report) {
    return PlanRewriter.rewrite(plan, new ConstantFolder(plan, inputs, secrecy, report));
  }

  /**
   * Reports the calls that depend on themselves whatever the inputs are, unless something is set.
   */
  public static void reportCycles(Plan plan, DiagnosticReport report) {
    Map<String, Expression> unknown = new HashMap<>();
    for (String name : plan.inputs().keySet()) {
      unknown.put(name, new Expression.Call(Intrinsic.GET_SECRET, Expression.text(name)));
    }
    DiagnosticReport all = new DiagnosticReport();
    ConstantFolder trial = new ConstantFolder(plan, unknown, Secrecy.NONE, all);
    trial.readsAttributesEarly = true;
    var unused = PlanRewriter.rewrite(plan, trial);
    all.diagnostics().all().stream()
        .filter(each -> each.name().equals("cycle"))
        .forEach(report::add);
  }

  @Override
  public Expression apply(Expression expression, CallSite site) {
    return PlanRewriter.replaceCalls(expression, call -> drive(new Task(call, site)).orElse(call));
  }

  /** A count shows in the number of instances, so it cannot be kept from view. */
  @Override
  public Expression applyToCount(Expression expression, CallSite site) {
    return LiteralRewriter.revealed(apply(expression, site));
  }

  @Override
  public Expression applyNamed(
      String name, Expression expression, CallSite site, Optional<String> type) {
    Expression folded = apply(expression, site);
    if (type.isPresent()
        && expression instanceof Expression.Call call
        && call.function() == Intrinsic.GET_INPUT
        && Sensitives.encryptedIn(folded.asWritten()).isEmpty()) {
      checkInput(new Task(call, site), LiteralRewriter.revealed(folded), type.get());
    }
    return folded;
  }

  private void checkInput(Task task, Expression value, String type) {
    if (!PrimitiveTypes.fits(type, value)) {
      String input = "the input '" + FunctionSignatures.dotted(task.call().argument()) + "' ";
      fail(
          task,
          "wrong-type",
          input + PrimitiveTypes.mismatch(type, value) + ", for the operation that takes it");
    }
  }

  private Optional<Expression> drive(Task goal) {
    Deque<Task> waiting = new ArrayDeque<>(List.of(goal));
    Set<Task> seen = new HashSet<>(waiting);
    while (!waiting.isEmpty()) {
      Task task = waiting.getFirst();
      try {
        fold(task);
      } catch (Unwind unwind) {
        if (unwind.doFirst.isPresent() && seen.add(unwind.doFirst.get())) {
          waiting.push(unwind.doFirst.get());
          continue;
        }
        unwind.doFirst.ifPresent(this::failAsCycle);
        outcomes.put(task, Optional.empty());
      }
      waiting.pop();
    }
    return outcomes.getOrDefault(goal, Optional.empty());
  }

  private Expression fold(Expression expression, CallSite site) {
    return PlanRewriter.replaceCalls(expression, call -> fold(new Task(call, site)));
  }

  private Expression fold(Task task) {
    if (!outcomes.containsKey(task)) {
      if (nested.contains(task)) {
        failAsCycle(task);
      } else if (nested.size() == MOST_NESTED_CALLS) {
        throw new Unwind(Optional.of(task));
      } else {
        attempt(task);
      }
    }
    return outcomes
        .getOrDefault(task, Optional.empty())
        .orElseThrow(() -> new Unwind(Optional.empty()));
  }

  private void attempt(Task task) {
    nested.add(task);
    try {
      Expression argument = fold(task.call().argument(), task.site());
      Expression result =
          task.call().function() == Intrinsic.CHECKED
              ? checked(task, argument)
              : resultOf(task.call().function(), argument, task.site());
      if (ExpansionLimit.isTooLarge(result)) {
        throw new EvaluationException("the result has " + ExpansionLimit.LIMIT);
      }
      outcomes.put(task, Optional.of(result));
    } catch (EvaluationException e) {
      fail(task, "invalid-call", String.valueOf(e.getMessage()));
    } finally {
      nested.remove(task);
    }
  }

  private Expression checked(Task task, Expression argument) {
    Optional<Span> place = task.site().locate(task.call(), plan.origins());
    return new ResultCheck(false, problem -> report.add(problem.at(place))).apply(argument);
  }

  private Expression resultOf(Intrinsic function, Expression argument, CallSite site) {
    FunctionSignatures.check(function, LiteralRewriter.forChecking(argument));
    if (readsAttributesEarly && function == Intrinsic.GET_ATTRIBUTE) {
      return resultOf(Intrinsic.GET_PROPERTY, argument, site);
    }
    if (function.needsRuntime()) {
      return new Expression.Call(function, argument);
    }
    if (function != Intrinsic.GET_INPUT && function != Intrinsic.GET_PROPERTY) {
      return PureFunctions.apply(function, argument);
    }
    if (!(argument instanceof Expression.Literal)) {
      throw new EvaluationException("its arguments cannot wait until run time");
    }
    List<Value> arguments = FunctionSignatures.values(LiteralRewriter.revealed(argument));
    return function == Intrinsic.GET_INPUT ? input(arguments, site) : property(arguments, site);
  }

  private Expression input(List<Value> arguments, CallSite site) {
    String name = arguments.get(0).display();
    Expression input = inputs.get(name);
    if (input == null) {
      throw new EvaluationException("no input is named '" + name + "'");
    }
    if (arguments.size() == 1
        && input.equals(new Expression.Call(Intrinsic.GET_INPUT, Expression.text(name)))) {
      // Cloudify lets this one cycle through, and published blueprints have it.
      String message = "the input '" + name + "' is its own value, so whatever reads it will fail";
      plan.origins()
          .of("inputs", name)
          .map(
              span ->
                  Diagnostic.warning("circular-input", span, message).withHint("give it a value"))
          .ifPresent(report::add);
      return input;
    }
    PathLookup lookup =
        PathLookup.into(input, FunctionSignatures.after(1, arguments), call -> fold(call, site));
    return lookup.blocked()
        ? postponed(Intrinsic.GET_INPUT, name, lookup)
        : fold(lookup.orElseThrow("the input '" + name + "'"), site);
  }

  private Expression property(List<Value> arguments, CallSite site) {
    String reference = arguments.get(0).display();
    String id = site.resolve(reference);
    Node node = plan.nodes().get(id);
    if (node == null) {
      throw new EvaluationException("no node template is named '" + id + "'");
    }
    CallSite there = CallSite.node(id);
    PathLookup lookup =
        PathLookup.into(node, FunctionSignatures.after(1, arguments), call -> fold(call, there));
    String owner = site.equals(there) ? "SELF" : reference;
    return lookup.blocked()
        ? postponed(Intrinsic.GET_PROPERTY, id, lookup)
        : withSelfAs(
            owner,
            marker.at(
                FunctionSignatures.after(1, arguments),
                fold(lookup.orElseThrow("node '" + id + "'"), there)));
  }

  /** The calls that are left run where the property is read, but SELF must stay its owner. */
  private static Expression withSelfAs(String owner, Expression value) {
    return PlanRewriter.replaceCalls(
        value,
        call -> {
          Expression argument = withSelfAs(owner, call.argument());
          if (NAMING_A_NODE.contains(call.function())) {
            List<Expression> arguments = new ArrayList<>(FunctionSignatures.of(argument));
            if (arguments.get(0).equals(Expression.text("SELF"))) {
              arguments.set(0, Expression.text(owner));
              argument = Expression.list(arguments);
            }
          }
          return argument.equals(call.argument())
              ? call
              : new Expression.Call(call.function(), argument);
        });
  }

  private static Expression postponed(Intrinsic function, String name, PathLookup lookup) {
    List<Value> arguments =
        Stream.concat(Stream.of(Value.of(name)), lookup.path().stream()).toList();
    return new Expression.Call(function, Expression.of(new Value.Items(arguments)));
  }

  private void failAsCycle(Task task) {
    fail(task, "cycle", "the result depends on itself");
  }

  private void fail(Task task, String name, String reason) {
    CallSite site = task.site();
    Optional<Span> written = plan.origins().of(task.call());
    String where = written.isPresent() ? "" : " in " + site.section() + "." + site.name();
    report.add(
        Diagnostic.error(name, task.call().function().written() + where + ": " + reason)
            .at(site.locate(task.call(), plan.origins())));
    outcomes.put(task, Optional.empty());
  }
}
