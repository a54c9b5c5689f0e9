package dev.orrery.plugins.ctx;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.SecretInfo;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Invocation;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Answers the client that Python's {@code get_rest_client} gives, with no HTTP in between. */
record ManagerCalls(Invocation invocation) implements CtxObject.Action {
  /** The call's result, or else the status and message of the error that REST would give. */
  @Override
  public Value answer(CtxArguments request) throws InterruptedException {
    try {
      return Value.Dict.EMPTY.with("result", invocation.revealed(resultOf(request)));
    } catch (Refusal e) {
      int status =
          switch (e.reason()) {
            case NOT_FOUND -> 404;
            case ALREADY_EXISTS, CONFLICT, BUSY -> 409;
            case UNAVAILABLE, OVERLOADED -> 503;
            default -> 400;
          };
      return Value.Dict.EMPTY
          .with("status", Value.of(status))
          .with("message", Value.of(String.valueOf(e.getMessage())));
    }
  }

  private Value resultOf(CtxArguments call) throws InterruptedException {
    String id = call.optionalText("id").orElse("");
    return switch (call.text("call")) {
      case "deployment_ids" ->
          list(ask(engine -> engine.deployments().list()), each -> Value.of(each.id()));
      case "deployment" -> deployment(id);
      case "outputs" -> ask(engine -> engine.deployments().outputs(id)).values();
      case "capabilities" -> ask(engine -> engine.deployments().capabilities(id)).values();
      case "instances" ->
          list(ask(engine -> engine.deployments().instances(id)), ManagerCalls::instance);
      case "edit_instance" -> edit(id, call);
      case "secrets" -> list(ask(engine -> engine.secrets().list()), ManagerCalls::view);
      case "secret" -> secret(id);
      case "create_secret" -> {
        String value = hidden(call);
        yield view(
            ask(engine -> engine.secrets().create(id, value, call.flag("hidden"), caller())));
      }
      case "update_secret" -> {
        String value = hidden(call);
        yield view(ask(engine -> engine.secrets().update(id, value, call.flag("hidden"))));
      }
      case "delete_secret" ->
          ask(engine -> engine.secrets().delete(id).thenApply(done -> Value.none()));
      default -> throw new CtxException("there is no such call");
    };
  }

  /** What is made a secret is masked in this attempt's log too. */
  private String hidden(CtxArguments call) {
    return invocation.revealed(Sensitives.mark(Value.of(call.text("value")))).display();
  }

  private Value deployment(String id) throws InterruptedException {
    DeploymentInfo info = ask(engine -> engine.deployments().get(id));
    return Value.Dict.EMPTY
        .with("id", Value.of(id))
        .with("blueprint_id", Value.of(info.blueprintId()))
        .with("display_name", Value.of(info.displayName()))
        .with("created_by", Value.of(info.createdBy()))
        .with("created_at", Value.of(info.createdAt().toString()))
        .with("inputs", ask(engine -> engine.deployments().topology(id)).inputs())
        .with(
            "labels",
            list(
                info.labels(),
                label ->
                    Value.Dict.EMPTY
                        .with("key", Value.of(label.key()))
                        .with("value", Value.of(label.value()))));
  }

  private Value edit(String deploymentId, CtxArguments call) throws InterruptedException {
    if (deploymentId.equals(invocation.deploymentId())) {
      throw new CtxException(
          "node_instances.update cannot change the operation's own deployment; write to ctx.instance, ctx.source or ctx.target");
    }
    InstanceEdit edit =
        new InstanceEdit(
            deploymentId,
            call.text("instance"),
            call.optional("version").map(any -> (long) call.integer("version")),
            call.optionalText("state").map(InstanceState::labelled),
            call.optional("runtime_properties")
                .map(given -> (Value.Dict) invocation.marked(call.dict("runtime_properties"))),
            caller());
    return Value.of(ask(engine -> engine.deployments().edit(edit)).id());
  }

  private Value secret(String key) throws InterruptedException {
    String text = ask(engine -> engine.secrets().value(key));
    Value value = Sensitives.mark(Value.of(text));
    return view(ask(engine -> engine.secrets().get(key))).with("value", value);
  }

  private static Value.Dict view(SecretInfo secret) {
    return Value.Dict.EMPTY
        .with("key", Value.of(secret.key()))
        .with("is_hidden_value", Value.of(secret.hidden()))
        .with("created_at", Value.of(secret.createdAt().toString()))
        .with("updated_at", Value.of(secret.updatedAt().toString()));
  }

  private static Value.Dict instance(NodeInstanceInfo instance) {
    return Value.Dict.EMPTY
        .with("id", Value.of(instance.id()))
        .with("node_id", Value.of(instance.nodeId()))
        .with("deployment_id", Value.of(instance.deploymentId()))
        .with("index", Value.of(instance.index()))
        .with("host_id", instance.hostId().map(Value::of).orElse(Value.none()))
        .with("state", Value.of(instance.state().label()))
        .with("version", Value.of(instance.version()))
        .with("runtime_properties", instance.runtimeProperties())
        .with(
            "relationships",
            list(
                instance.relationships(),
                link ->
                    Value.Dict.EMPTY
                        .with("type", Value.of(link.type()))
                        .with("target_id", Value.of(link.targetId()))
                        .with("target_name", Value.of(link.targetNodeId()))));
  }

  private static <T> Value list(List<T> items, Function<T, Value> view) {
    return new Value.Items(items.stream().map(view).toList());
  }

  private String caller() {
    return invocation.neighbourhood().caller().name();
  }

  private <T> T ask(Function<Orrery, CompletionStage<T>> request) throws InterruptedException {
    return invocation.neighbourhood().call(request);
  }
}
