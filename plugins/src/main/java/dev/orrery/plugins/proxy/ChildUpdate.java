package dev.orrery.plugins.proxy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings a child into line with the blueprint and the inputs that its parent's node gives. */
record ChildUpdate(ProducerDeployment child, String blueprintId, InputMap given) {
  /** What an update would change in the child. */
  List<String> differences() throws InterruptedException {
    Neighbourhood around = child.call().neighbourhood();
    UpdateRequest request =
        UpdateRequest.of(child.id(), around.caller().name())
            .withBlueprintId(blueprintId)
            .withInputs(Arguments.of(inputs()));
    UpdatePreview preview;
    try {
      preview = around.call(engine -> engine.deployments().previewUpdate(request)).value();
    } catch (Refusal e) {
      throw new Refusal(
          e.reason(), "update of '%s' was refused: %s".formatted(child.id(), e.getMessage()), e);
    }
    Stream<String> whole =
        Stream.of("blueprint")
            .filter(
                any ->
                    !preview.oldBlueprintId().equals(preview.newBlueprintId())
                        || !preview.files().isEmpty());
    List<String> found =
        Stream.concat(whole, preview.steps().stream().map(step -> String.join(".", step.path())))
            .toList();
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
    return child.run(
        child.request("update").withParameters(Arguments.of(parameters)), Optional.empty());
  }

  /**
   * An update keeps stored inputs, so one that the parent no longer gives is set to its default.
   */
  private Value.Dict inputs() throws InterruptedException {
    Map<String, Value> defaults = new LinkedHashMap<>();
    child
        .call()
        .neighbourhood()
        .call(engine -> engine.blueprints().plan(blueprintId))
        .inputs()
        .forEach(
            (name, input) ->
                input
                    .defaultValue()
                    .or(
                        () ->
                            Optional.of(Expression.of(Value.none()))
                                .filter(none -> !input.required()))
                    .filter(Expression.Literal.class::isInstance)
                    .ifPresent(value -> defaults.put(name, value.asWritten())));
    return new Value.Dict(defaults).withAll((Value.Dict) child.call().marked(given.values()));
  }
}
