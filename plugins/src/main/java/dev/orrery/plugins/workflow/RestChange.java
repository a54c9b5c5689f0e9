package dev.orrery.plugins.workflow;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.SecretGuard;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request that may change something. Its phase keeps the answer, so no replay sends it again. */
record RestChange(RestRequest request, SecretGuard guard) implements ScriptWait {
  private static final int OK = 200;
  private static final int BAD_REQUEST = 400;
  private static final int CONFLICT = 409;

  /** The body is left out: it may be secret, or hold the time. */
  @Override
  public List<String> lines() {
    return List.of(guard.mask(request.method() + " /api/" + String.join("/", request.path())));
  }

  @Override
  public boolean isPlannedOnce() {
    return true;
  }

  @Override
  public Next.Phase plan(WorkflowContext context, Layout layout) {
    List<String> path = request.path();
    if (request.method().equals("PATCH")
        && path.size() == 3
        && path.get(1).equals("node-instances")
        && layout.find(path.get(2)).isPresent()) {
      return edit(path.get(2), context);
    }
    // A crash can still fall between the request and its phase.
    String key = context.executionId() + "/" + context.earlier().size();
    Value.Dict body = (Value.Dict) context.secrecy().decrypt(guard.conceal(request.body()));
    return answered(context.rest(request.withBody(body).withIdempotencyKey(key)));
  }

  /** Only this execution can write to its deployment now, so it does that with steps. */
  private Next.Phase edit(String id, WorkflowContext context) {
    CtxArguments body = new CtxArguments(request.body());
    for (String field : List.of("system_properties", "relationships")) {
      if (body.optional(field).isPresent()) {
        return refused(
            BAD_REQUEST, "bad_parameters_error", "an instance's " + field + " cannot be changed");
      }
    }
    RestResponse present =
        context.rest(
            new RestRequest(
                "GET",
                request.path(),
                Map.of(),
                Value.Dict.EMPTY,
                Optional.empty(),
                Optional.empty()));
    if (present.status() != OK) {
      return answered(present);
    }
    int version = CtxArguments.in(present.body()).integer("version");
    boolean forced =
        request.query().getOrDefault("force", List.of()).stream()
            .anyMatch("true"::equalsIgnoreCase);
    // As in Cloudify, only an older version conflicts: plugins send the one that they expect next.
    if (!forced && body.integer("version") < version) {
      return refused(
          CONFLICT,
          "conflict_error",
          "%s is at version %d, and the update is for %d"
              .formatted(id, version, body.integer("version")));
    }
    List<Step> steps = new ArrayList<>();
    if (body.optional("runtime_properties").isPresent()) {
      steps.add(replacing(context.runtimePropertiesOf(id), body.dict("runtime_properties")));
    }
    try {
      body.optionalText("state")
          .ifPresent(label -> steps.add(Step.set(InstanceState.labelled(label))));
    } catch (Refusal unknown) {
      return refused(BAD_REQUEST, "bad_parameters_error", String.valueOf(unknown.getMessage()));
    }
    Schedule.Builder schedule = Schedule.builder();
    schedule.add(id, steps);
    return Next.phase("edit instance", schedule.build());
  }

  /** A value that stays the same is not written, and so stays as sensitive as it is. */
  private Step replacing(Value.Dict stored, Value.Dict wanted) {
    Map<String, Value> present = ((Value.Dict) guard.reveal(stored)).entries();
    Map<String, Value> changed = new LinkedHashMap<>(wanted.entries());
    changed.entrySet().removeAll(present.entrySet());
    return new Step.SetProperties(
        (Value.Dict) guard.conceal(new Value.Dict(changed)),
        present.keySet().stream().filter(key -> wanted.get(key).isEmpty()).toList());
  }

  private Next.Phase refused(int status, String code, String message) {
    Value body =
        Value.Dict.EMPTY.with("message", Value.of(message)).with("error_code", Value.of(code));
    return answered(new RestResponse(status, body, Optional.empty()));
  }

  private Next.Phase answered(RestResponse response) {
    return Next.phase("request", Schedule.builder().build())
        .remembering(Value.Dict.EMPTY.with("answer", RestReads.storable(response, guard)));
  }

  /** Nothing after an edit by steps: the script then reads the instance. */
  @Override
  public Value answer(PhaseResult result, int phase, Layout before) {
    return WaitHistory.notesIn(result).optional("answer").orElse(Value.none());
  }
}
