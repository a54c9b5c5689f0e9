package dev.orrery.plugins.proxy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Brings a child into line with the blueprint and the inputs that its parent's node gives. */
record ChildUpdate(ProducerDeployment child, String blueprintId, InputMap given) {
  /** What an update would change in the child. */
  List<String> differences() throws InterruptedException {

    UpdateRequest request =
        UpdateRequest.of(child.id(), child.caller())
            .withBlueprintId(blueprintId)
            .withInputs(Arguments.of(inputs()));
    UpdatePreview preview;
    try {
      preview = child.ask(engine -> engine.deployments().previewUpdate(request)).value();
    } catch (Refusal e) {
      throw new Refusal(
          e.reason(), "update of '%s' was refused: %s".formatted(child.id(), e.getMessage()), e);
    }
    List<String> found = new ArrayList<>();
    if (!preview.oldBlueprintId().equals(preview.newBlueprintId()) || !preview.files().isEmpty()) {
      found.add("blueprint");
    }
    preview.steps().forEach(step -> found.add(String.join(".", step.path())));
    if (!found.isEmpty()) {
      return found;
    }
    // An earlier update may not have finished, or an input may only have become sensitive.
    return !preview.changesNothing()
        ? List.of("instances")
        : preview.oldInputs().equals(preview.newInputs()) ? List.of() : List.of("inputs");
  }

  Outcome run() throws InterruptedException {
    Value.Dict parameters =
        ParentExecution.of(child.call())
            .forUpdate()
            .with("blueprint_id", Value.of(blueprintId))
            .with("inputs", inputs());
    return child.run("update", parameters);
  }

  /** An update keeps stored inputs, so one that the parent has dropped gets its default. */
  private Value.Dict inputs() throws InterruptedException {
    Map<String, Value> defaults = new LinkedHashMap<>();
    Plan plan = child.ask(engine -> engine.blueprints().plan(blueprintId));
    plan.inputs()
        .forEach(
            (name, input) -> {
              if (input.defaultValue().orElse(null) instanceof Expression.Literal literal) {
                defaults.put(name, literal.asWritten());
              } else if (input.defaultValue().isEmpty() && !input.required()) {
                defaults.put(name, Value.none());
              }
            });
    return new Value.Dict(defaults).withAll((Value.Dict) child.call().marked(given.values()));
  }
}
