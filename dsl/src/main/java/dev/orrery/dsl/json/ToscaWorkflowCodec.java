package dev.orrery.dsl.json;

import static dev.orrery.dsl.json.ObjectBuilder.list;
import static dev.orrery.dsl.json.ObjectBuilder.table;

import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Activity;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Assertion;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Call;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.CallOperation;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Compound;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Condition;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Delegate;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Inline;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Quantifier;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.RelationshipEnd;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.SetState;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Step;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Targets;
import dev.orrery.dsl.api.value.Value;
import java.util.Locale;

/** The form that a TOSCA workflow has in a plan. Plans are stored, so it must not change. */
public final class ToscaWorkflowCodec {
  private ToscaWorkflowCodec() {}

  public static Value.Dict write(ToscaWorkflow workflow) {
    return new ObjectBuilder()
        .put("name", workflow.name())
        .put("preconditions", list(workflow.preconditions(), each -> withTargets(each).done()))
        .put("steps", list(workflow.steps(), ToscaWorkflowCodec::write))
        .done();
  }

  public static ToscaWorkflow read(Value.Dict body) {
    StoredNode workflow = StoredNode.of(body);
    return new ToscaWorkflow(
        workflow.get("name").optionalText().orElse(""),
        workflow.get("preconditions").list(ToscaWorkflowCodec::targets),
        workflow.get("steps").list(ToscaWorkflowCodec::step));
  }

  private static ObjectBuilder withTargets(Targets targets) {
    Value byNode =
        table(targets.byNode(), each -> each.map(ToscaWorkflowCodec::write).orElse(Value.none()));
    return new ObjectBuilder().put("targets", byNode);
  }

  private static Targets targets(StoredNode owner) {
    return new Targets(
        owner.get("targets").table(each -> each.nullable(ToscaWorkflowCodec::condition)));
  }

  private static Value write(Step step) {
    return withTargets(step.targets())
        .put("name", step.name())
        .put("activities", list(step.activities(), ToscaWorkflowCodec::write))
        .put("on_success", step.onSuccess().map(ObjectBuilder::texts).orElse(Value.none()))
        .put("on_failure", step.onFailure().map(ObjectBuilder::texts).orElse(Value.none()))
        .done();
  }

  private static Step step(StoredNode step) {
    return new Step(
        step.get("name").text(),
        targets(step),
        step.get("activities").list(ToscaWorkflowCodec::activity),
        step.get("on_success").nullable(names -> names.list(StoredNode::text)),
        step.get("on_failure").nullable(names -> names.list(StoredNode::text)));
  }

  private static Value write(Activity activity) {
    ObjectBuilder written = new ObjectBuilder();
    if (activity instanceof SetState set) {
      written.put("set_state", set.state());
    } else if (activity instanceof Delegate delegate) {
      written.put("delegate", delegate.deploys() ? "deploy" : "undeploy");
    } else if (activity instanceof Inline inline) {
      written.put("inline", inline.workflow()).put("inputs", inline.inputs());
    } else {
      written.put("call", list(((CallOperation) activity).calls(), ToscaWorkflowCodec::write));
    }
    return written.done();
  }

  private static Activity activity(StoredNode activity) {
    String kind = activity.firstKey();
    StoredNode value = activity.get(kind);
    return switch (kind) {
      case "set_state" -> new SetState(value.text());
      case "delegate" -> new Delegate(value.text().equals("deploy"));
      case "inline" -> new Inline(value.text(), activity.get("inputs").dict());
      case "call" -> new CallOperation(value.list(ToscaWorkflowCodec::call));
      default -> throw activity.unexpected();
    };
  }

  private static Value write(Call call) {
    return new ObjectBuilder()
        .put("node", call.node())
        .put("operation", call.operation())
        .put("inputs", call.inputs())
        .putIfPresent("relationship", call.end().map(end -> Value.of(end.relationship())))
        .putIfPresent("on_target", call.end().map(end -> Value.of(end.isTarget())))
        .done();
  }

  private static Call call(StoredNode call) {
    boolean isTarget = call.get("on_target").flag();
    return new Call(
        call.get("node").text(),
        call.get("operation").text(),
        call.get("inputs").dict(),
        call.get("relationship").optional(index -> new RelationshipEnd(index.integer(), isTarget)));
  }

  private static Value write(Condition condition) {
    if (condition instanceof Compound compound) {
      String key = compound.quantifier().name().toLowerCase(Locale.ROOT);
      return new ObjectBuilder().put(key, list(compound.parts(), ToscaWorkflowCodec::write)).done();
    }
    Assertion assertion = (Assertion) condition;
    return new ObjectBuilder()
        .put("attribute", assertion.attribute())
        .put("value", assertion.value())
        .put("type", assertion.type())
        .put("constraints", list(assertion.constraints(), PlanWriter::constraint))
        .done();
  }

  private static Condition condition(StoredNode condition) {
    String kind = condition.firstKey();
    return kind.equals("attribute")
        ? new Assertion(
            condition.get("attribute").text(),
            condition.get("value").value(),
            condition.get("type").text(),
            condition.get("constraints").list(PlanReader::constraint))
        : new Compound(
            Quantifier.valueOf(kind.toUpperCase(Locale.ROOT)),
            condition.get(kind).list(ToscaWorkflowCodec::condition));
  }
}
