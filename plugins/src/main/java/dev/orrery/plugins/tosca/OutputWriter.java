package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Stores an operation's outputs in the attributes that the template has them go to. */
record OutputWriter(Invocation call, List<InputMap> places) {
  static OutputWriter of(ImplementationRun implementation) {
    return new OutputWriter(implementation.call(), implementation.settings().maps("outputs"));
  }

  /** Those that the template asks for. */
  List<String> names() {
    return places.stream().flatMap(place -> place.text("name").stream()).distinct().toList();
  }

  /**
   * One that is not asked for sets the attribute of its name. Nothing is stored if one is missing.
   */
  Outcome store(Value.Dict outputs) {
    List<String> mapped =
        places.stream()
            .filter(place -> place.isOn("required"))
            .map(place -> place.required("name"))
            .toList();
    List<String> missing = mapped.stream().filter(name -> outputs.get(name).isEmpty()).toList();
    if (!missing.isEmpty()) {
      return Outcome.aborted("the operation did not give the output " + String.join(", ", missing));
    }
    for (InputMap place : places) {
      Optional<String> name = place.text("name");
      if (name.isPresent()) {
        outputs
            .get(name.get())
            .ifPresent(value -> set(place, place.list("path"), typed(value, place)));
      } else if (call.task().equals("playbook")) {
        outputs.entries().entrySet().stream()
            .filter(each -> !mapped.contains(each.getKey()))
            .forEach(
                each ->
                    set(
                        place,
                        Stream.concat(
                                place.list("path").stream(), Stream.of(Value.of(each.getKey())))
                            .toList(),
                        each.getValue()));
      }
    }
    return Outcome.done();
  }

  /** A variable, and much of what Ansible computes, is text. */
  private static Value typed(Value value, InputMap place) {
    return value instanceof Value.Text text
        ? Parameter.mandatory(place.text("type").orElse("string")).fromToscaText(text.value())
        : value;
  }

  private void set(InputMap place, List<Value> path, Value value) {
    InstanceHandle end =
        call.subject() instanceof Subject.OfRelationship both
            ? place.required("end").equals("TARGET") ? both.target() : both.source()
            : call.subject().runner();
    end.runtimeProperties().set(new ValuePath(path), value);
  }
}
