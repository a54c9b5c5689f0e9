package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers the Python package, whose requests are JSON objects that name an {@code action}. */
record PythonCalls(
    CtxMember root,
    Invocation invocation,
    RequestedOutcome requested,
    Map<String, CtxObject.Action> more) {
  CtxReply answer(String json) throws IOException, InterruptedException {
    CtxArguments request = CtxArguments.in(ValueJson.parse(json));
    return reply(
        switch (request.text("action")) {
          case "get" -> member(request);
          case "call" ->
              member(request, CtxMember.Function.class).call(List.of(), request.dict("arguments"));
          case "write" -> write(member(request, CtxMember.Writable.class).properties(), request);
          case "inputs" -> new CtxMember.Data(invocation.inputs());
          case "commit" -> new CtxMember.Data(Value.of(invocation.commit()));
          case "reload" -> reload(member(request, CtxMember.Writable.class));
          case "raise" -> raise(request);
          case "result" -> result(request.required("value"));
          default -> new CtxMember.Data(other(request.text("action")).answer(request));
        });
  }

  private CtxObject.Action other(String action) {
    return Optional.ofNullable(more.get(action))
        .orElseThrow(
            () ->
                new CtxException(
                    "this is a workflow's ctx; an operation has 'from cloudify import ctx'"));
  }

  private CtxMember member(CtxArguments request) {
    CtxMember member = root;
    for (Value step : request.list("path")) {
      member = member.step(step);
    }
    return member;
  }

  private <T extends CtxMember> T member(CtxArguments request, Class<T> kind) {
    CtxMember member = member(request);
    if (!kind.isInstance(member)) {
      throw new CtxException(
          "'%s' does not apply to %s".formatted(request.text("action"), request.texts("path")));
    }
    return kind.cast(member);
  }

  private CtxMember result(Value value) {
    requested.returned(value);
    return CtxMember.nothing();
  }

  private static CtxMember reload(CtxMember.Writable writable) {
    writable.properties().reload();
    return writable;
  }

  /** A change without a value is a removal. */
  private static CtxMember write(RuntimeProperties properties, CtxArguments request) {
    for (Value item : request.list("changes")) {
      CtxArguments change = CtxArguments.in(item);
      ValuePath path = new ValuePath(change.list("keys"));
      change
          .values()
          .get("value")
          .ifPresentOrElse(value -> properties.set(path, value), () -> properties.remove(path));
    }
    return CtxMember.nothing();
  }

  private CtxMember raise(CtxArguments request) {
    String message = request.text("message");
    requested.raise(
        switch (request.text("kind")) {
          case "abort" -> Outcome.aborted(message);
          case "retry" -> new Outcome.Retry(message, request.seconds("retry_after"));
          default -> new Outcome.Failed(message, request.seconds("retry_after"));
        });
    return CtxMember.nothing();
  }

  /** Resources go as they are, a sequence as its length, and all else as JSON. */
  private static CtxReply reply(CtxMember result) {
    if (result instanceof CtxMember.Content content) {
      return new CtxReply.Print(content.bytes());
    } else if (result instanceof CtxMember.Download download) {
      return new CtxReply.Save(download.file(), download.path());
    }
    Value value = Value.none();
    if (result instanceof CtxMember.Data data) {
      value = data.value();
    } else if (result instanceof CtxMember.Writable writable) {
      value = writable.all();
    } else if (result instanceof CtxMember.Sequence sequence) {
      value = Value.of(sequence.items().size());
    }
    return CtxReply.json(value);
  }
}
