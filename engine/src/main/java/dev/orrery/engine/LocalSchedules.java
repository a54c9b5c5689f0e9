package dev.orrery.engine;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.execution.ScheduleAdoption;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.replay.Replay;
import dev.orrery.engine.schedule.DefaultSchedules;
import dev.orrery.engine.schedule.Timekeeper;
import dev.orrery.engine.schedule.Timetable;
import dev.orrery.spi.storage.Documents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** Checks schedules, and keeps them. */
record LocalSchedules(
    Switchboard switchboard, Parts parts, World world, Timetable timetable, Timekeeper timekeeper)
    implements Schedules, ScheduleAdoption {

  @Override
  public CompletionStage<ScheduleInfo> create(
      String deploymentId, String id, Routine routine, Arguments parameters, String requestedBy) {
    return switchboard.call(
        () -> {
          Ids.check("schedule", id);
          ScheduleInfo draft =
              timetable.draft(
                  deploymentId, id, checked(deploymentId, routine, parameters), requestedBy);
          if (!timetable.add(draft)) {
            throw new Refusal(
                Refusal.Reason.ALREADY_EXISTS,
                "the deployment '%s' has a schedule '%s' already".formatted(deploymentId, id));
          }
          return expected(draft);
        });
  }

  @Override
  public CompletionStage<ScheduleInfo> update(String deploymentId, String id, Routine routine) {
    return switchboard.call(
        () -> {
          // One whose workflow has gone must still be able to be switched off.
          boolean onlyStops =
              require(deploymentId, id).routine().withEnabled(false).equals(routine);
          return expected(
              timetable
                  .replace(
                      deploymentId,
                      id,
                      onlyStops
                          ? routine
                          : checked(deploymentId, routine, Arguments.ofTexts(routine.parameters())))
                  .orElseThrow(() -> missing(deploymentId, id)));
        });
  }

  @Override
  public CompletionStage<ScheduleInfo> get(String deploymentId, String id) {
    return switchboard.call(() -> require(deploymentId, id));
  }

  @Override
  public CompletionStage<List<ScheduleInfo>> list() {
    return switchboard.call(timetable::all);
  }

  @Override
  public CompletionStage<Void> delete(String deploymentId, String id) {
    return switchboard.run(
        () -> {
          if (!timetable.remove(deploymentId, id)) {
            throw missing(deploymentId, id);
          }
        });
  }

  /** Says that a deployment has been made, and with it any default schedules. */
  void expectDefaultsOf(Revision revision) {
    var unused =
        switchboard.run(
            () -> {
              if (!DefaultSchedules.in(world.archive().plan(revision.plan())).isEmpty()) {
                expect(parts.clock().instant().plusSeconds(1));
              }
            });
  }

  /** The default schedules of a deployment that is about to be made. */
  List<Documents.Document> defaultsOf(DeploymentInfo deployment, Topology topology) {
    return defaults(deployment, topology, any -> true, deployment.createdBy()).stream()
        .map(timetable::documentOf)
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
        timetable.rememberDefaults(deployment.id(), old);
      }
    };
  }

  @Override
  public void complete(DeploymentInfo deployment, Topology topology, String requestedBy) {
    String id = deployment.id();
    Optional<Map<String, Value>> old = timetable.rememberedDefaults(id);
    if (old.isEmpty()) {
      return;
    }
    Predicate<String> differs = differing(id, old.get(), DefaultSchedules.in(topology.plan()));
    List<ScheduleInfo> fresh = defaults(deployment, topology, differs, requestedBy);
    old.get().keySet().stream().filter(differs).forEach(name -> timetable.remove(id, name));
    fresh.stream().filter(timetable::add).forEach(this::expected);
    timetable.forgetDefaults(id);
  }

  private Predicate<String> differing(
      String deploymentId, Map<String, Value> old, Map<String, Value> wanted) {
    Secrecy secrecy = world.vault().of(deploymentId);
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
          Ids.check("schedule", each.getKey());
          Layout layout = new Layout(topology);
          Evaluator evaluator =
              new Evaluator(
                  layout, world.factsOf(() -> deployment, (instance, path) -> Optional.empty()));
          Value written = evaluator.evaluate(Expression.parse(each.getValue()), Scope.deployment());
          Routine routine = DefaultSchedules.routineOf(written, parts.clock().instant());
          drafts.add(
              timetable.draft(
                  deployment.id(),
                  each.getKey(),
                  checked(
                      deployment.id(),
                      layout,
                      evaluator,
                      routine,
                      Arguments.of(routine.parameters())),
                  requestedBy));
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
    Replay replay = world.replays().of(deploymentId);
    Layout layout = world.archive().layout(replay.deployment().orMissing(deploymentId).topology());
    return checked(
        deploymentId, layout, new Evaluator(layout, world.factsOf(replay)), routine, given);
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
            parts
                .workflows()
                .resolve(layout.plan(), evaluator, request, world.vault().of(deploymentId))
                .parameters()
                .entries());
    bound.keySet().retainAll(given.typedBy(Map.of()).entries().keySet());
    return routine.withParameters(new Value.Dict(bound));
  }

  private ScheduleInfo expected(ScheduleInfo schedule) {
    schedule.next().ifPresent(this::expect);
    return schedule;
  }

  private void expect(Instant due) {
    timekeeper.expect(due);
    if (parts.placement().isShared()) {
      Runnable spread = () -> parts.placement().spread(new Rumour.Due(due));
      spread.run();
      // A node that has just joined knows nobody to tell yet.
      parts.later(parts.settings().resendInterval(), spread);
    }
  }

  private ScheduleInfo require(String deploymentId, String id) {
    return timetable.get(deploymentId, id).orElseThrow(() -> missing(deploymentId, id));
  }

  private static Refusal missing(String deploymentId, String id) {
    return new Refusal(
        Refusal.Reason.NOT_FOUND,
        "the deployment '%s' has no schedule '%s'".formatted(deploymentId, id));
  }
}
