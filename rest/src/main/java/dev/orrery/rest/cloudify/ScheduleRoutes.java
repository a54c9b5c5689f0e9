package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.CloudifyConventions.ownership;
import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.Orrery;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

record ScheduleRoutes(Orrery engine) {
  private static final String ONE = " /execution-schedules/{id}";
  private static final int MOST_OCCURRENCES = 1000;
  private static final DateTimeFormatter OCCURRENCE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  List<Route> all() {
    RestResource<ScheduleInfo> resource = new RestResource<>(table());
    return List.of(
        Route.of(
            "GET /execution-schedules",
            Role.VIEWER,
            resource.list(any -> await(engine.schedules().list()).stream())),
        Route.of("GET" + ONE, Role.VIEWER, resource.one(this::find)),
        Route.of("PUT" + ONE, Role.OPERATOR, resource.after(201, this::create)),
        Route.of("PATCH" + ONE, Role.OPERATOR, resource.after(201, this::change)),
        Route.of("DELETE" + ONE, Role.OPERATOR, this::delete));
  }

  private FieldTable<ScheduleInfo> table() {
    FieldTable<ScheduleInfo> shared = JsonViews.schedule();
    FieldTable<Routine> arguments =
        new FieldTable<Routine>()
            .flag("allow_custom_parameters", Routine::customParameters)
            .flag("force", Routine::force);
    return shared
        .only("id", "deployment_id", "workflow_id", "parameters")
        .value(
            "execution_arguments",
            each -> arguments.of(each.routine()).withAll(givenLimitsOf(each)))
        .and(shared.only("rule", "timezone", "since", "until", "next_occurrence"))
        .value("all_next_occurrences", ScheduleRoutes::occurrencesOf)
        .and(shared.only("slip", "stop_on_fail", "enabled", "latest_execution"))
        .optional("latest_execution_status", this::latestStatusOf)
        .and(shared.only("problem", "created_at"))
        .and(ownership(ScheduleInfo::createdBy));
  }

  private ExecutionLimits limitsOf(ScheduleInfo schedule) {
    return Futures.find(engine.schedules().limits(schedule.deploymentId(), schedule.id()))
        .orElse(ExecutionLimits.NONE);
  }

  private Value.Dict givenLimitsOf(ScheduleInfo schedule) {
    Map<String, Value> given =
        new LinkedHashMap<>(JsonViews.limits().of(limitsOf(schedule)).entries());
    given.values().removeIf(Value.none()::equals);
    return new Value.Dict(given);
  }

  private static RequestFields argumentsIn(RequestFields body) {
    return new RequestFields(body.object("execution_arguments").orElse(Value.Dict.EMPTY));
  }

  private Optional<String> latestStatusOf(ScheduleInfo schedule) {
    return schedule
        .latestExecutionId()
        .flatMap(id -> Futures.find(engine.executions().get(id)))
        .map(latest -> latest.status().label());
  }

  /** Unlike all other times, {@code cfy} reads these with a space and no zone. */
  private static Value occurrencesOf(ScheduleInfo schedule) {
    Stream<Instant> times =
        schedule.next().map(schedule.routine().timing()::from).orElseGet(Stream::empty);
    return JsonBuilder.items(
        times.limit(MOST_OCCURRENCES).map(OCCURRENCE::format).toList(), Value::of);
  }

  private static String deploymentOf(ApiRequest request) {
    return request.parameters().required("deployment_id");
  }

  private ScheduleInfo find(ApiRequest request) {
    return await(engine.schedules().get(deploymentOf(request), request.id()));
  }

  private ApiResponse delete(ApiRequest request) {
    await(request.on(engine).schedules().delete(deploymentOf(request), request.id()));
    return ApiResponse.empty();
  }

  private ScheduleInfo create(ApiRequest request) {
    RequestFields body = request.body();
    String workflow = body.required("workflow_id");
    Routine blank =
        Routine.of(workflow, Timing.once(Timing.timeOf(body.required("since"), Instant.now())));
    String deploymentId = await(engine.deployments().get(deploymentOf(request))).id();
    Routine routine = changed(blank, body);
    String id = CloudifyConventions.newId(request.id());
    Arguments parameters = Arguments.ofTexts(routine.parameters());
    ExecutionLimits limits = LimitFields.of(argumentsIn(body));
    return ExecutionRoutes.starting(
        () ->
            await(
                request
                    .on(engine)
                    .schedules()
                    .createWithLimits(
                        deploymentId, id, routine, parameters, limits, request.who().name())));
  }

  private ScheduleInfo change(ApiRequest request) {
    ScheduleInfo was = find(request);
    Routine routine = changed(was.routine(), request.body());
    ExecutionLimits limits = LimitFields.over(limitsOf(was), argumentsIn(request.body()));
    return ExecutionRoutes.starting(
        () ->
            await(
                request
                    .on(engine)
                    .schedules()
                    .updateWithLimits(was.deploymentId(), was.id(), routine, limits)));
  }

  private static Routine changed(Routine was, RequestFields body) {
    RequestFields arguments = argumentsIn(body);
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
    var timing =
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
}
