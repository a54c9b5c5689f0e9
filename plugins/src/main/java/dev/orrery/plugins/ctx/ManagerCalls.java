package dev.orrery.plugins.ctx;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.view.FieldTable;
import dev.orrery.api.view.SharedViews;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Invocation;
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
          new Value.Items(
              ask(engine -> engine.deployments().list()).stream()
                  .map(it -> Value.of(it.id()))
                  .toList());
      case "deployment" -> deployment(id);
      case "outputs" -> ask(engine -> engine.deployments().outputs(id)).values();
      case "capabilities" -> ask(engine -> engine.deployments().capabilities(id)).values();
      case "instances" -> instanceFields().ofAll(ask(engine -> engine.deployments().instances(id)));
      case "edit_instance" -> edit(id, call);
      case "secrets" -> secretFields().ofAll(ask(engine -> engine.secrets().list()));
      case "secret" -> secret(id);
      case "create_secret" -> {
        String value = hidden(call);
        yield secretFields()
            .of(ask(engine -> engine.secrets().create(id, value, call.flag("hidden"), caller())));
      }
      case "update_secret" -> {
        String value = hidden(call);
        yield secretFields()
            .of(ask(engine -> engine.secrets().update(id, value, call.flag("hidden"))));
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
    return SharedViews.deployment()
        .only("id", "blueprint_id", "display_name", "created_by", "created_at")
        .constant(ask(engine -> engine.deployments().topology(id)).inputs(), "inputs")
        .and(SharedViews.deployment().only("labels"))
        .of(info);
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
    return secretFields().of(ask(engine -> engine.secrets().get(key))).with("value", value);
  }

  private static FieldTable<SecretInfo> secretFields() {
    return SharedViews.secret().only("key", "is_hidden_value", "created_at", "updated_at");
  }

  private static FieldTable<NodeInstanceInfo> instanceFields() {
    var relationship = SharedViews.relationship().only("type", "target_id", "target_name");
    return SharedViews.instance()
        .only("id", "node_id", "deployment_id", "index", "host_id", "state", "version")
        .and(SharedViews.instance().only("runtime_properties"))
        .list("relationships", NodeInstanceInfo::relationships, relationship);
  }

  private String caller() {
    return invocation.neighbourhood().caller().name();
  }

  private <T> T ask(Function<Orrery, CompletionStage<T>> request) throws InterruptedException {
    return invocation.neighbourhood().call(request);
  }
}
