package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Does {@code node_instances.update} of an instance that the operation is about. The route cannot,
 * because it needs an idle deployment.
 */
record OwnInstanceUpdate(Invocation invocation, InstanceHandle instance, RestRequest request) {
  /** None if the request is any other. */
  static Optional<OwnInstanceUpdate> of(RestRequest request, Invocation invocation) {
    List<InstanceHandle> own =
        invocation.subject() instanceof Subject.OfRelationship link
            ? List.of(link.source(), link.target())
            : List.of(invocation.subject().runner());
    return own.stream()
        .filter(each -> request.method().equals("PATCH"))
        .filter(each -> request.path().equals(List.of("v3.1", "node-instances", each.id())))
        .findFirst()
        .map(instance -> new OwnInstanceUpdate(invocation, instance, request));
  }

  RestResponse apply() throws InterruptedException {
    CtxArguments stored = CtxArguments.in(read().body());
    CtxArguments wanted = new CtxArguments(request.body());
    Value.Dict others = request.body().without("version").without("runtime_properties");
    if (!stored.values().withAll(others).equals(stored.values())) {
      return invocation.neighbourhood().rest(request); // It says what cannot be changed.
    }
    boolean checked = !List.of("true").equals(request.query().get("force"));
    if (checked && wanted.integer("version") < stored.integer("version")) {
      return conflict();
    }
    if (wanted.optional("runtime_properties").isPresent()) {
      replace(instance.runtimeProperties(), wanted.dict("runtime_properties"));
    }
    if (!invocation.commit()) {
      instance.runtimeProperties().reload();
      return conflict();
    }
    return read();
  }

  private static void replace(RuntimeProperties properties, Value.Dict wanted) {
    Value.Dict present = (Value.Dict) properties.get(ValuePath.WHOLE).orElse(Value.Dict.EMPTY);
    present.entries().keySet().stream()
        .filter(key -> wanted.get(key).isEmpty())
        .forEach(key -> properties.remove(ValuePath.of(key)));
    wanted.entries().forEach((key, value) -> properties.set(ValuePath.of(key), value));
  }

  private RestResponse read() {
    var get =
        new RestRequest(
            "GET", request.path(), Map.of(), Value.Dict.EMPTY, Optional.empty(), Optional.empty());
    return invocation.neighbourhood().rest(get);
  }

  private RestResponse conflict() {
    String message =
        "the node instance '%s' has changed since it was read".formatted(instance.id());
    Value body =
        Value.Dict.EMPTY
            .with("message", Value.of(message))
            .with("error_code", Value.of("conflict_error"));
    return new RestResponse(409, body, Optional.empty());
  }
}
