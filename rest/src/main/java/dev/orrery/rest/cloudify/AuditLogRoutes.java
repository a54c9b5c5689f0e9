package dev.orrery.rest.cloudify;

import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Act;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedAct;
import dev.orrery.api.list.ResultPage;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.AuditViews;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The record, as Cloudify's audit log. Unlike in other lists, its parameters have no underscore.
 */
record AuditLogRoutes(Orrery engine) {
  private static final int USUAL_SIZE = 100;
  private static final Set<String> PARAMETERS =
      Set.of(
          "creator_name", "execution_id", "since", "before", "order_by", "desc", "offset", "size");
  private static final Map<String, String> ORDERS =
      Map.of("id", "ordinal", "created_at", "ordinal", "creator_name", "created_by");

  private static final FieldTable<ListedAct> ROW =
      new FieldTable<ListedAct>()
          .number("id", ListedAct::position)
          .text("ref_table", each -> tableOf(each.act().subject()))
          .text("ref_id", each -> each.act().id())
          .value(
              "ref_identifier",
              each ->
                  new JsonBuilder()
                      .text("id", each.act().id())
                      .text("tenant_name", Routes.TENANT)
                      .build())
          .text("operation", each -> operationOf(each.act().action()))
          .text("creator_name", ListedAct::user)
          .optional(
              "execution_id",
              each ->
                  Optional.of(each.act().id())
                      .filter(any -> each.act().subject() == Act.Subject.EXECUTION))
          .time("created_at", each -> each.act().at())
          .and(AuditViews.act().only("kind", "deployment_id", "detail", "reason"));

  List<Route> all() {
    return List.of(Route.of("GET /audit", Role.ADMIN, this::list));
  }

  private static String tableOf(Act.Subject subject) {
    return switch (subject) {
      case SCHEDULE -> "execution_schedules";
      case PROVIDER_CONTEXT -> "provider_context";
      case MASTER_KEY -> "master_key";
      case STORE -> "snapshots";
      case BLUEPRINT, DEPLOYMENT, EXECUTION, PLUGIN, SECRET, TOKEN, USER, WEBHOOK ->
          subject.label() + "s";
    };
  }

  private static String operationOf(Act.Action action) {
    return switch (action) {
      case CREATED, QUEUED, STARTED, REGISTERED -> "create";
      case UPDATED, ROTATED, RESTORED, ARCHIVED, CANCELLED, RESUMED -> "update";
      case DELETED, PURGED -> "delete";
      case READ -> "read";
    };
  }

  private ApiResponse list(ApiRequest request) {
    RequestFields given = request.parameters();
    given.refuse(
        request.query().keySet().stream()
            .filter(name -> !PARAMETERS.contains(name))
            .toArray(String[]::new));
    List<Condition> conditions = new ArrayList<>();
    given.text("creator_name").ifPresent(name -> conditions.add(Condition.is("created_by", name)));
    given.text("execution_id").ifPresent(id -> conditions.add(Condition.is("execution_id", id)));
    given
        .text("since")
        .ifPresent(time -> conditions.add(timeIs(Condition.Operator.AT_LEAST, time)));
    given
        .text("before")
        .ifPresent(time -> conditions.add(timeIs(Condition.Operator.AT_MOST, time)));
    String order =
        Optional.ofNullable(ORDERS.get(given.text("order_by").orElse("id")))
            .orElseThrow(() -> ApiError.bad("'order_by' is id, created_at or creator_name"));
    int offset = given.count("offset").orElse(0);
    int size = given.count("size").orElse(USUAL_SIZE);
    ListQuery query =
        new ListQuery(
            conditions,
            List.of(new ListQuery.Sort(order, given.isOn("desc"))),
            offset,
            size == 0 ? Integer.MAX_VALUE : size);
    ResultPage<Value> page = Futures.await(engine.lists().acts(query)).map(ROW::of);
    return request.answer(ListPage.envelope(page.items(), page.total(), size, offset));
  }

  private static Condition timeIs(Condition.Operator operator, String time) {
    return Condition.of(
        "created_at", operator, ListFields.textOf(Timing.timeOf(time, Instant.now())));
  }
}
