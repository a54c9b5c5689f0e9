package dev.orrery.engine.service;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.cron.DefaultSchedules;
import dev.orrery.engine.cron.ScheduleStore;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.execution.DefaultScheduleUpdater;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Recording;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Checks schedules, and keeps them. */
public record LocalSchedules(
    DeploymentClient client,
    ScheduleStore scheduleStore,
    StateLoader stateLoader,
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    WorkflowRegistry workflows,
    InstantSource clock,
    Consumer<Instant> onDueTime,
    Recorder recorder)
    implements Schedules, DefaultScheduleUpdater {

  @Override
  public CompletionStage<ScheduleInfo> create(
      String deploymentId, String id, Routine routine, Arguments parameters, String requestedBy) {
    return createWithLimits(
        deploymentId, id, routine, parameters, ExecutionLimits.NONE, requestedBy);
  }

  @Override
  public CompletionStage<ScheduleInfo> createWithLimits(
      String deploymentId,
      String id,
      Routine routine,
      Arguments parameters,
      ExecutionLimits limits,
      String requestedBy) {
    return client.call(
        () -> {
          IdRules.check("schedule", id);
          ScheduleInfo draft =
              scheduleStore.draft(
                  deploymentId, id, checked(deploymentId, routine, parameters), requestedBy);
          Act act = actOf(Act.Action.CREATED, deploymentId, id, requestedBy);
          Receipt receipt = receiptOf(act, draft.routine(), Optional.of(limits));
          if (receipt.isRepeat()) {
            return require(deploymentId, id);
          }
          if (!scheduleStore.add(draft, limits, receipt.with(described(act, draft.routine())))) {
            throw new Refusal(
                Refusal.Reason.ALREADY_EXISTS,
                "the deployment '%s' has a schedule '%s' already".formatted(deploymentId, id));
          }
          return expected(draft);
        });
  }

  @Override
  public CompletionStage<ScheduleInfo> update(String deploymentId, String id, Routine routine) {
    return replace(deploymentId, id, routine, Optional.empty());
  }

  @Override
  public CompletionStage<ScheduleInfo> updateWithLimits(
      String deploymentId, String id, Routine routine, ExecutionLimits limits) {
    return replace(deploymentId, id, routine, Optional.of(limits));
  }

  @Override
  public CompletionStage<ExecutionLimits> limits(String deploymentId, String id) {
    return client.call(
        () ->
            scheduleStore.limitsOf(deploymentId, id).orElseThrow(() -> missing(deploymentId, id)));
  }

  private CompletionStage<ScheduleInfo> replace(
      String deploymentId, String id, Routine routine, Optional<ExecutionLimits> limits) {
    return client.call(
        () -> {
          // One whose workflow has gone must still be able to be switched off.
          boolean onlyStops =
              require(deploymentId, id).routine().withEnabled(false).equals(routine);
          Routine valid =
              onlyStops
                  ? routine
                  : checked(deploymentId, routine, Arguments.ofTexts(routine.parameters()));
          Act act = actOf(Act.Action.UPDATED, deploymentId, id, recorder.by().name());
          Receipt receipt = receiptOf(act, valid, limits);
          Optional<ScheduleInfo> replaced =
              receipt.isRepeat()
                  ? scheduleStore.get(deploymentId, id)
                  : scheduleStore.replace(
                      deploymentId, id, valid, limits, receipt.with(described(act, valid)));
          return expected(replaced.orElseThrow(() -> missing(deploymentId, id)));
        });
  }

  @Override
  public CompletionStage<ScheduleInfo> get(String deploymentId, String id) {
    return client.call(() -> require(deploymentId, id));
  }

  @Override
  public CompletionStage<List<ScheduleInfo>> list() {
    return client.call(scheduleStore::all);
  }

  @Override
  public CompletionStage<Void> delete(String deploymentId, String id) {
    Consumer<Recording> remove =
        recording -> {
          if (!scheduleStore.remove(deploymentId, id, recording)) {
            throw missing(deploymentId, id);
          }
        };
    Act act = actOf(Act.Action.DELETED, deploymentId, id, recorder.by().name());
    return client.run(() -> recorder.once(act, remove));
  }

  private Act actOf(Act.Action action, String deploymentId, String id, String requestedBy) {
    return recorder
        .named(requestedBy)
        .act(Act.Subject.SCHEDULE, action, ScheduleStore.keyOf(deploymentId, id))
        .in(deploymentId);
  }

  private static Act described(Act act, Routine routine) {
    Timing timing = routine.timing();
    String rule = timing.period().or(timing::rrule).map(", repeating "::concat).orElse("");
    return act.withDetail(
        "%s from %s%s%s"
            .formatted(
                routine.workflowId(), timing.since(), rule, routine.enabled() ? "" : ", disabled"));
  }

  private Receipt receiptOf(Act act, Routine checked, Optional<ExecutionLimits> limits) {
    return recorder.receipt(act.subject(), act.id(), () -> List.of(act.kind(), checked, limits));
  }

  /** Says that a deployment has been made, and with it any default schedules. */
  public void expectDefaultsOf(Revision revision) {
    var unused =
        client.run(
            () -> {
              if (!DefaultSchedules.in(contents.plan(revision.plan())).isEmpty()) {
                onDueTime.accept(clock.instant().plusSeconds(1));
              }
            });
  }

  /** The default schedules of a deployment that is about to be made. */
  List<Documents.Document> defaultsOf(DeploymentInfo deployment, Topology topology) {
    return defaults(deployment, topology, any -> true, deployment.createdBy()).stream()
        .map(scheduleStore::documentOf)
        .toList();
  }

  @Override
  public Runnable prepare(
      DeploymentInfo deployment, Plan before, Topology after, String requestedBy) {
    Map<String, Value> old = DefaultSchedules.in(before);
    Map<String, Value> wanted = DefaultSchedules.in(after.plan());
    var unused = defaults(deployment, after, differing(deployment.id(), old, wanted), requestedBy);
    return () -> {
      if (!old.equals(wanted)) {
        scheduleStore.rememberDefaults(deployment.id(), old);
      }
    };
  }

  @Override
  public void complete(DeploymentInfo deployment, Topology topology, String requestedBy) {
    String id = deployment.id();
    Optional<Map<String, Value>> old = scheduleStore.rememberedDefaults(id);
    if (old.isEmpty()) {
      return;
    }
    Predicate<String> differs = differing(id, old.get(), DefaultSchedules.in(topology.plan()));
    List<ScheduleInfo> fresh = defaults(deployment, topology, differs, requestedBy);
    old.get().keySet().stream()
        .filter(differs)
        .forEach(
            name ->
                scheduleStore.remove(
                    id, name, new Recording(actOf(Act.Action.DELETED, id, name, requestedBy))));
    for (ScheduleInfo each : fresh) {
      Act act = actOf(Act.Action.CREATED, id, each.id(), requestedBy);
      if (scheduleStore.add(
          each, ExecutionLimits.NONE, new Recording(described(act, each.routine())))) {
        expected(each);
      }
    }
    scheduleStore.forgetDefaults(id);
  }

  private Predicate<String> differing(
      String deploymentId, Map<String, Value> old, Map<String, Value> wanted) {
    Secrecy secrecy = vault.of(deploymentId);
    return id ->
        !secrecy
            .inClear(old.getOrDefault(id, Value.none()))
            .equals(secrecy.inClear(wanted.getOrDefault(id, Value.none())));
  }

  private List<ScheduleInfo> defaults(
      DeploymentInfo deployment, Topology topology, Predicate<String> chosen, String requestedBy) {
    List<ScheduleInfo> drafts = new ArrayList<>();
    for (Map.Entry<String, Value> each : DefaultSchedules.in(topology.plan()).entrySet()) {
      if (chosen.test(each.getKey())) {
        try {
          IdRules.check("schedule", each.getKey());
          Layout layout = new Layout(topology);
          var facts = functions.factsOf(() -> deployment, (instance, path) -> Optional.empty());
          Evaluator evaluator = new Evaluator(layout, facts);
          Value written = evaluator.evaluate(Expression.parse(each.getValue()), Scope.deployment());
          Routine routine = DefaultSchedules.routineOf(written, clock.instant());
          Arguments arguments = Arguments.of(routine.parameters());
          Routine valid = checked(deployment.id(), layout, evaluator, routine, arguments);
          drafts.add(scheduleStore.draft(deployment.id(), each.getKey(), valid, requestedBy));
        } catch (Refusal | EvaluationException e) {
          throw new Refusal(
              Refusal.Reason.INVALID,
              "the default schedule '%s': %s".formatted(each.getKey(), e.getMessage()),
              e);
        }
      }
    }
    return drafts;
  }

  private Routine checked(String deploymentId, Routine routine, Arguments given) {
    DeploymentReplay replay = stateLoader.of(deploymentId);
    Layout layout = contents.layout(replay.deployment().orMissing(deploymentId).topology());
    return checked(
        deploymentId, layout, new Evaluator(layout, functions.factsOf(replay)), routine, given);
  }

  /** Its sensitive parameters are encrypted, and defaults are left for each start to fill in. */
  private Routine checked(
      String deploymentId, Layout layout, Evaluator evaluator, Routine routine, Arguments given) {
    ExecutionRequest request =
        ExecutionRequest.of(deploymentId, routine.workflowId(), "")
            .withParameters(given)
            .withCustomParameters(routine.customParameters());
    Map<String, Value> bound =
        new LinkedHashMap<>(
            workflows
                .resolve(layout.plan(), evaluator, request, vault.of(deploymentId))
                .parameters()
                .entries());
    bound.keySet().retainAll(given.typedBy(Map.of()).entries().keySet());
    return routine.withParameters(new Value.Dict(bound));
  }

  private ScheduleInfo expected(ScheduleInfo schedule) {
    schedule.next().ifPresent(onDueTime);
    return schedule;
  }

  private ScheduleInfo require(String deploymentId, String id) {
    return scheduleStore.get(deploymentId, id).orElseThrow(() -> missing(deploymentId, id));
  }

  private static Refusal missing(String deploymentId, String id) {
    return Refusal.notFound("the deployment '%s' has no schedule '%s'".formatted(deploymentId, id));
  }
}
