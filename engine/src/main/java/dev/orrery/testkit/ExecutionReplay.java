package dev.orrery.testkit;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionResult;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.operate.FullOperationNames;
import dev.orrery.engine.workflow.registry.CascadingWorkflow;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.workflow.Departure;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.ScriptWorkflow;
import dev.orrery.spi.workflow.Workflow;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/** Judges one execution. A script is run once, and any other workflow is asked for each phase. */
final class ExecutionReplay {
  /** A changed blueprint's plan and files. */
  record Source(Digest plan, Digest files) {}

  private static final String NO_KEY =
      "it holds encrypted values, and a replay has no key to read them with";

  private static final String NO_FILE =
      "the code reads content that the history lacks; an export has the blueprint's files only with --with-files";

  /** What a workflow may ask for that a deployment's history does not hold. */
  private static final Map<String, String> OUTSIDE =
      Map.of(
          "children", "other deployments",
          "descendants", "other deployments",
          "updatesCausedBy", "other executions",
          "uploaded", "the uploaded blueprints",
          "changedSecrets", "secrets");

  private static final List<String> SCRIPT_PARAMETERS = List.of("script_path", "script_source");

  private final ExecutionSpec spec;
  private final ReplayStore store;
  private final ReplayedCode code;
  private final Optional<Source> source;
  private final Function<WorkflowImplementation, Optional<Workflow>> workflows;
  private final Set<String> outsideReads = new TreeSet<>();
  private Optional<Departure> departure = Optional.empty();
  private Optional<String> reason = Optional.empty();
  private boolean failsResume;

  ExecutionReplay(
      ExecutionSpec spec,
      ReplayStore store,
      ReplayedCode code,
      Optional<Source> changed,
      Function<WorkflowImplementation, Optional<Workflow>> workflows) {
    this.spec = spec;
    this.store = store;
    this.code = code;
    this.source = changed.filter(any -> spec.implementation().plugin().isPresent());
    this.workflows = workflows;
  }

  void cannotJudge(String why) {
    reason = reason.or(() -> Optional.of(why));
  }

  ReplayResult result(ExecutionInfo info) {
    ReplayResult.Verdict verdict =
        reason.isPresent()
            ? ReplayResult.Verdict.UNKNOWN
            : departure.isPresent()
                ? ReplayResult.Verdict.DEPARTS
                : ReplayResult.Verdict.CARRIES_ON;
    return new ReplayResult(info, verdict, departure, failsResume && reason.isEmpty(), reason);
  }

  /** The moment before a phase was journaled. */
  void beforePhase(Execution open, PlannedPhase recorded) {
    if (departure.isPresent() || CascadingWorkflow.isCascade(recorded.memo())) {
      return;
    }
    judge(
        workflow -> {
          if (workflow instanceof ScriptWorkflow) {
            return;
          }
          BuiltInWorkflowContext context = contextOf(open);
          store.expectIdsOf(recorded.topology());
          PhaseWords words = new PhaseWords(context.secrecy());
          List<String> then = words.of(recorded, store.contents);
          List<String> now;
          try {
            Next next = ask(workflow, context);
            now =
                next instanceof Next.Phase phase
                    ? words.of(phase)
                    : List.of(PhaseWords.of((Next.End) next));
          } catch (Broken e) {
            now = List.of(String.valueOf(e.getMessage()));
          }
          PhaseWords.departure(context.earlier().size() + 1, then, now)
              .ifPresent(at -> depart(at, context, Optional.of(recorded)));
        });
  }

  /** The moment before an end was journaled. A resume may follow. */
  void atEnd(Execution open, ExecutionResult result) {
    judgeAll(open, result.error());
  }

  /** The end of the history, for an execution that has not ended. */
  void atRest(Execution open) {
    judgeAll(open, Optional.empty());
  }

  private void judgeAll(Execution whole, Optional<String> recordedError) {
    Execution open = withoutCascade(whole);
    judge(
        workflow -> {
          BuiltInWorkflowContext context = contextOf(open);
          if (workflow instanceof ScriptWorkflow script) {
            replay(script, context);
            return;
          }
          // As on a resume, it is asked only when the last phase has run.
          int phases = context.earlier().size();
          if (phases > 0 && !context.earlier().get(phases - 1).unfinished().isEmpty()) {
            return;
          }
          try {
            store.expectIdsOf(Optional.empty());
            var unused = ask(workflow, context);
          } catch (Broken e) {
            if (recordedError.filter(error -> error.contains(e.cause)).isEmpty()) {
              failsResume = true;
              depart(
                  new Departure(
                      phases + 1, "no error of the workflow's own", String.valueOf(e.getMessage())),
                  context,
                  Optional.empty());
            }
          }
        });
  }

  private void replay(ScriptWorkflow script, BuiltInWorkflowContext context) {
    Optional<String> stored = code.storedScripts ? Optional.empty() : storedCode(context);
    if (stored.isPresent()) {
      cannotJudge(stored.get() + ", " + ScriptWorkflows.STORED_CODE);
      return;
    }
    ScriptWorkflows.ambiguity(code.installed, context).ifPresent(this::cannotJudge);
    if (reason.isEmpty()) {
      script.check(context);
      departure = Optional.empty();
      Optional<Departure> found = script.replay(context);
      failsResume = found.isPresent();
      found.ifPresent(at -> depart(at, context, Optional.empty()));
    }
  }

  /** What would run that is no part of the blueprint that the caller gave. */
  private Optional<String> storedCode(BuiltInWorkflowContext context) {
    if (source.isEmpty()) {
      return Optional.of("its workflow is a stored script");
    }
    if (!hasBlueprintsScript()) {
      // Only a file's name is taken from the history, and no text or URL.
      boolean isFile =
          spec.parameters().get("script_source").isEmpty()
              && spec.parameters().get("script_path").orElse(null) instanceof Value.Text path
              && !path.value().contains(":")
              && context.resourceFile(path.value()).isPresent();
      if (!isFile) {
        return Optional.of("its parameters give a script that is no file of the blueprint");
      }
    }
    String plugin = changedDefinition().orElseThrow().plugin();
    return context
        .codeOf(plugin)
        .flatMap(PluginCode::version)
        .map(any -> "its workflow is a function of the installed plugin '%s'".formatted(plugin));
  }

  /**
   * Whether the execution ran the script that its blueprint names, and not one that its caller
   * gave.
   */
  private boolean hasBlueprintsScript() {
    WorkflowDefinition stored = storedDefinition().orElse(null);
    return stored == null
        || SCRIPT_PARAMETERS.stream()
            .allMatch(name -> spec.parameters().get(name).equals(defaultOf(stored, name)));
  }

  private static Optional<Value> defaultOf(WorkflowDefinition definition, String parameter) {
    return Optional.ofNullable(definition.parameters().get(parameter))
        .flatMap(Parameter::defaultValue)
        .map(each -> each.asWritten());
  }

  private Optional<WorkflowDefinition> storedDefinition() {
    return Optional.ofNullable(
        store
            .contents
            .layout(store.deployment().topology())
            .plan()
            .workflows()
            .get(spec.workflowId()));
  }

  private void judge(Consumer<Workflow> work) {
    if (reason.isPresent()) {
      return;
    }
    try {
      WorkflowImplementation implementation = implementation();
      Workflow workflow =
          workflows
              .apply(implementation)
              .orElseThrow(
                  () ->
                      Refusal.notFound(
                          "the code of the workflow '%s' is not here"
                              .formatted(implementation.name())));
      try {
        work.accept(workflow);
      } finally {
        workflow.release(spec.executionId());
      }
    } catch (Refusal e) {
      cannotJudge(e.reason() == Refusal.Reason.DAMAGED ? NO_FILE : String.valueOf(e.getMessage()));
    } catch (ReplayStore.NotRecorded e) {
      cannotJudge(String.valueOf(e.getMessage()));
    }
  }

  private void depart(
      Departure at, BuiltInWorkflowContext context, Optional<PlannedPhase> upcoming) {
    if (departure.isPresent()) {
      return;
    }
    departure = Optional.of(at);
    if (hasEncrypted(context, at.phase(), upcoming)) {
      cannotJudge(NO_KEY);
    } else if (!outsideReads.isEmpty()) {
      cannotJudge(
          "the code asks about %s, which the history does not hold"
              .formatted(String.join(" and ", outsideReads)));
    }
  }

  /**
   * Whether the code has seen a mask in place of a value, or has passed one on, up to this phase.
   */
  private boolean hasEncrypted(
      BuiltInWorkflowContext context, int phases, Optional<PlannedPhase> upcoming) {
    List<Value> values = new ArrayList<>(List.of(spec.parameters()));
    List<Schedule> schedules = new ArrayList<>();
    upcoming.ifPresent(phase -> schedules.add(store.contents.schedule(phase.schedule())));
    for (int phase = 0; phase < Math.min(phases, context.earlier().size()); phase++) {
      values.add(context.earlier().get(phase).memo());
      if (phase + 1 < phases) {
        values.addAll(context.earlier().get(phase).returned().values());
      }
      schedules.add(context.scheduleOf(phase));
    }
    schedules.stream()
        .flatMap(each -> each.segments().stream())
        .flatMap(each -> each.steps().stream())
        .map(PhaseWords::valuesOf)
        .forEach(values::add);
    return values.stream().anyMatch(each -> Sensitives.encryptedIn(each).isPresent());
  }

  /** What a workflow's own code has thrown. */
  private static final class Broken extends Exception {
    private static final long serialVersionUID = 1;

    final String cause;

    Broken(Throwable thrown) {
      super("nothing, since it throws " + thrown, thrown);
      cause = thrown instanceof Refusal ? String.valueOf(thrown.getMessage()) : thrown.toString();
    }
  }

  private Next ask(Workflow workflow, BuiltInWorkflowContext context) throws Broken {
    try {
      Next next =
          Objects.requireNonNull(workflow.next(notingOutsideReads(context)), "it gave no answer");
      return next instanceof Next.Phase phase
          ? FullOperationNames.of(
              phase, phase.topology().map(Layout::new).orElseGet(context::layout))
          : next;
    } catch (ReplayStore.NotRecorded e) {
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
      if (e instanceof Refusal refusal && refusal.reason() == Refusal.Reason.DAMAGED) {
        throw refusal;
      }
      throw new Broken(e);
    }
  }

  private BuiltInWorkflowContext notingOutsideReads(BuiltInWorkflowContext context) {
    return (BuiltInWorkflowContext)
        Proxy.newProxyInstance(
            BuiltInWorkflowContext.class.getClassLoader(),
            new Class<?>[] {BuiltInWorkflowContext.class},
            (proxy, method, arguments) -> {
              Optional.ofNullable(OUTSIDE.get(method.getName())).ifPresent(outsideReads::add);
              try {
                return method.invoke(context, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }

  private Optional<WorkflowDefinition> changedDefinition() {
    return source.map(
        changed ->
            Optional.ofNullable(
                    store.contents.plan(changed.plan()).workflows().get(spec.workflowId()))
                .orElseThrow(
                    () ->
                        Refusal.notFound(
                            "the blueprint has no workflow '%s'".formatted(spec.workflowId()))));
  }

  private WorkflowImplementation implementation() {
    Optional<WorkflowDefinition> changed = changedDefinition();
    if (changed.isEmpty()) {
      return spec.implementation();
    }
    if (storedDefinition()
        .filter(stored -> !stored.body().equals(changed.get().body()))
        .isPresent()) {
      throw Refusal.unsupported(
          "its steps are a part of the deployment's plan, which no execution leaves");
    }
    WorkflowImplementation mapped = WorkflowRegistry.implementationOf(changed.get());
    if (mapped.plugin().isEmpty()) {
      throw Refusal.unsupported(
          "the blueprint now maps '%s' to a built-in workflow".formatted(spec.workflowId()));
    }
    return mapped;
  }

  /** The recorded parameters and instances, with the changed blueprint's script and files. */
  private BuiltInWorkflowContext contextOf(Execution open) {
    Deployment state = store.deployment();
    if (source.isEmpty()) {
      return store.contextOf(open, state);
    }
    Value.Dict parameters = spec.parameters();
    if (hasBlueprintsScript()) {
      for (String name : SCRIPT_PARAMETERS) {
        Optional<Value> now = defaultOf(changedDefinition().orElseThrow(), name);
        parameters = now.isPresent() ? parameters.with(name, now.get()) : parameters.without(name);
      }
    }
    var changedSpec =
        new ExecutionSpec(
            spec.executionId(),
            spec.workflowId(),
            spec.implementation(),
            parameters,
            spec.retries(),
            spec.requestedBy(),
            spec.reason(),
            spec.causedBy(),
            spec.requestedAt(),
            spec.request(),
            spec.timeLimit(),
            spec.blueprint());
    var revision =
        new Revision(
            state.revision().orElseThrow().blueprintId(),
            source.get().plan(),
            state.topology(),
            source.get().files());
    return store.contextOf(
        copyOf(open, changedSpec, open.phases()),
        new Deployment(
            state.info(),
            Optional.of(revision),
            state.history(),
            state.counts(),
            state.latest(),
            state.queue(),
            state.subscriptions(),
            state.head()));
  }

  private static Execution withoutCascade(Execution whole) {
    return copyOf(
        whole,
        whole.spec(),
        whole.phases().stream()
            .takeWhile(each -> !CascadingWorkflow.isCascade(each.memo()))
            .toList());
  }

  private static Execution copyOf(Execution open, ExecutionSpec spec, List<PlannedPhase> phases) {
    return new Execution(
        open.run(),
        spec,
        open.startedAt(),
        open.topology(),
        phases,
        open.cancellation(),
        open.result(),
        open.endedAt(),
        open.timedOutAt(),
        open.resumption(),
        open.setAside());
  }
}
