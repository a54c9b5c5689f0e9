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
    Member root, Invocation invocation, Verdict verdict, Map<String, Ctx.Action> more) {
  Reply answer(String json) throws IOException, InterruptedException {
    Arguments request = Arguments.in(ValueJson.parse(json));
    return reply(
        switch (request.text("action")) {
          case "get" -> member(request);
          case "call" ->
              member(request, Member.Function.class).call(List.of(), request.dict("arguments"));
          case "write" -> write(member(request, Member.Writable.class).properties(), request);
          case "inputs" -> new Member.Data(invocation.inputs());
          case "commit" -> new Member.Data(Value.of(invocation.commit()));
          case "reload" -> reload(member(request, Member.Writable.class));
          case "raise" -> raise(request);
          case "result" -> result(request.required("value"));
          default -> new Member.Data(other(request.text("action")).answer(request));
        });
  }

  private Ctx.Action other(String action) {
    return Optional.ofNullable(more.get(action))
        .orElseThrow(
            () ->
                new CtxException(
                    "this is a workflow's ctx; an operation has 'from cloudify import ctx'"));
  }

  private Member member(Arguments request) {
    Member member = root;
    for (Value step : request.list("path")) {
      member = member.step(step);
    }
    return member;
  }

  private <T extends Member> T member(Arguments request, Class<T> kind) {
    Member member = member(request);
    if (!kind.isInstance(member)) {
      throw new CtxException(
          "'%s' does not apply to %s".formatted(request.text("action"), request.texts("path")));
    }
    return kind.cast(member);
  }

  private Member result(Value value) {
    verdict.conclude(value);
    return Member.nothing();
  }

  private static Member reload(Member.Writable writable) {
    writable.properties().reload();
    return writable;
  }

  /** A change without a value is a removal. */
  private static Member write(RuntimeProperties properties, Arguments request) {
    for (Value item : request.list("changes")) {
      Arguments change = Arguments.in(item);
      ValuePath path = new ValuePath(change.list("keys"));
      change
          .values()
          .get("value")
          .ifPresentOrElse(value -> properties.set(path, value), () -> properties.remove(path));
    }
    return Member.nothing();
  }

  private Member raise(Arguments request) {
    String message = request.text("message");
    verdict.raise(
        switch (request.text("kind")) {
          case "abort" -> Outcome.aborted(message);
          case "retry" -> new Outcome.Retry(message, request.seconds("retry_after"));
          default -> new Outcome.Failed(message, request.seconds("retry_after"));
        });
    return Member.nothing();
  }

  /** Resources go as they are, a sequence as its length, and all else as JSON. */
  private static Reply reply(Member result) {
    if (result instanceof Member.Content content) {
      return new Reply.Print(content.bytes());
    } else if (result instanceof Member.Download download) {
      return new Reply.Save(download.file(), download.path());
    }
    Value value = Value.none();
    if (result instanceof Member.Data data) {
      value = data.value();
    } else if (result instanceof Member.Writable writable) {
      value = writable.properties().get(ValuePath.WHOLE).orElse(Value.Dict.EMPTY);
    } else if (result instanceof Member.Sequence sequence) {
      value = Value.of(sequence.items().size());
    }
    return Reply.json(value);
  }
}
