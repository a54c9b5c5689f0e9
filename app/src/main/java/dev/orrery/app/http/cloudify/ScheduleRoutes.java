package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.Orrery;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.schedule.Timing;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.app.view.JsonViews;
import dev.orrery.dsl.api.value.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

record ScheduleRoutes(Orrery engine) {
  private static final String ONE = " /execution-schedules/{id}";
  private static final int MOST_OCCURRENCES = 1000;
  private static final DateTimeFormatter OCCURRENCE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  List<Route> all() {
    FieldTable<ScheduleInfo> resource = resource();
    Schedules schedules = engine.schedules();
    return List.of(
        Route.of(
            "GET /execution-schedules",
            Role.VIEWER,
            request -> resource.list(request, await(schedules.list()).stream())),
        Route.of(
            "GET" + ONE,
            Role.VIEWER,
            request ->
                resource.one(request, await(schedules.get(deploymentOf(request), request.id())))),
        Route.of(
            "PUT" + ONE,
            Role.OPERATOR,
            request -> resource.after(request, 201, () -> create(request))),
        Route.of(
            "PATCH" + ONE,
            Role.OPERATOR,
            request -> resource.after(request, 201, () -> change(request))),
        Route.of(
            "DELETE" + ONE,
            Role.OPERATOR,
            request -> {
              await(schedules.delete(deploymentOf(request), request.id()));
              return ApiResponse.empty();
            }));
  }

  private FieldTable<ScheduleInfo> resource() {
    return new FieldTable<ScheduleInfo>()
        .text("id", ScheduleInfo::id)
        .text("deployment_id", ScheduleInfo::deploymentId)
        .text("workflow_id", each -> each.routine().workflowId())
        .value("parameters", each -> each.routine().parameters())
        .value(
            "execution_arguments",
            each ->
                new JsonBuilder()
                    .flag("allow_custom_parameters", each.routine().customParameters())
                    .flag("force", each.routine().force())
                    .build())
        .value("rule", each -> JsonViews.of(each.routine().timing()))
        .text("timezone", each -> each.routine().timing().zone().getId())
        .time("since", each -> each.routine().timing().since())
        .optionalTime("until", each -> each.routine().timing().until())
        .optionalTime("next_occurrence", ScheduleInfo::next)
        .value("all_next_occurrences", ScheduleRoutes::occurrencesOf)
        .number("slip", each -> each.routine().slip().toMinutes())
        .flag("stop_on_fail", each -> each.routine().stopOnFail())
        .flag("enabled", each -> each.routine().enabled())
        .optional("latest_execution", ScheduleInfo::latestExecutionId)
        .optional(
            "latest_execution_status",
            each ->
                each.latestExecutionId()
                    .flatMap(id -> Futures.find(engine.executions().get(id)))
                    .map(latest -> latest.status().label()))
        .optional("problem", ScheduleInfo::problem)
        .time("created_at", ScheduleInfo::createdAt)
        .ownedBy(ScheduleInfo::createdBy);
  }

  /** Unlike all other times, {@code cfy} reads these with a space and no zone. */
  private static Value occurrencesOf(ScheduleInfo schedule) {
    return new Value.Items(
        schedule
            .next()
            .map(schedule.routine().timing()::from)
            .orElseGet(Stream::empty)
            .limit(MOST_OCCURRENCES)
            .map(OCCURRENCE::format)
            .map(Value::of)
            .toList());
  }

  private static String deploymentOf(ApiRequest request) {
    return request.parameters().required("deployment_id");
  }

  private ScheduleInfo create(ApiRequest request) {
    RequestFields body = request.body();
    Routine blank =
        Routine.of(body.required("workflow_id"), Timing.once(timeOf(body.required("since"))));
    String deploymentId = await(engine.deployments().get(deploymentOf(request))).id();
    Routine routine = changed(blank, body);
    return ExecutionRoutes.starting(
        () ->
            await(
                engine
                    .schedules()
                    .create(
                        deploymentId,
                        CloudifyConventions.newId(request.id()),
                        routine,
                        request.who().name())));
  }

  private ScheduleInfo change(ApiRequest request) {
    ScheduleInfo was = await(engine.schedules().get(deploymentOf(request), request.id()));
    Routine routine = changed(was.routine(), request.body());
    return ExecutionRoutes.starting(
        () -> await(engine.schedules().update(was.deploymentId(), was.id(), routine)));
  }

  private static Routine changed(Routine was, RequestFields body) {
    RequestFields arguments =
        new RequestFields(body.object("execution_arguments").orElse(Value.Dict.EMPTY));
    arguments.refuse("dry_run", "is_dry_run");
    return new Routine(
        body.text("workflow_id").orElse(was.workflowId()),
        body.object("parameters").orElse(was.parameters()),
        arguments.flag("allow_custom_parameters").orElse(was.customParameters()),
        arguments.flag("force").orElse(was.force()),
        changed(was.timing(), body),
        body.count("slip").map(Duration::ofMinutes).orElse(was.slip()),
        body.flag("stop_on_fail").orElse(was.stopOnFail()),
        body.flag("enabled").orElse(was.enabled()));
  }

  /**
   * A new rrule replaces a recurrence, and the other way round. A time with no offset is in the
   * request's zone or else in UTC, as {@code cfy} sends it.
   */
  private static Timing changed(Timing was, RequestFields body) {
    Timing kept = body.get("rrule").isPresent() ? Timing.once(was.since()) : was;
    Optional<ZoneId> named = body.text("timezone").map(Timing::zoneOf);
    Function<String, Instant> read =
        text -> Timing.timeOf(text, Instant.now(), named.orElse(ZoneOffset.UTC));
    // An offset says less than the name of a zone with daylight saving.
    Optional<ZoneId> implied =
        body.text("since")
            .flatMap(Timing::zoneIn)
            .filter(any -> was.zone().getRules().isFixedOffset());
    Timing timing =
        new Timing(
                body.text("since").map(read).orElse(was.since()),
                body.text("until").map(read).or(was::until),
                body.text("recurrence").or(kept::period),
                body.count("count").or(kept::count),
                body.texts("weekdays").filter(days -> !days.isEmpty()).orElse(kept.weekdays()),
                body.text("rrule")
                    .or(() -> was.rrule().filter(any -> body.get("recurrence").isEmpty())))
            .in(named.or(() -> implied).orElse(was.zone()));
    var unused = timing.from(timing.since()); // Its refusal is about no workflow's parameters.
    return timing;
  }

  private static Instant timeOf(String text) {
    return Timing.timeOf(text, Instant.now());
  }
}
