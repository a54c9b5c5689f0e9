package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.Parameters;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.tosca.ImplementationInputs.Output;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import java.util.List;
import java.util.stream.Stream;

/** Stores an operation's outputs in the attributes that the template has them go to. */
record OutputWriter(Invocation call, List<Output> places) {
  static OutputWriter of(ImplementationRun implementation) {
    return new OutputWriter(implementation.call(), implementation.added().outputs());
  }

  /** Those that the template asks for. */
  List<String> names() {
    return places.stream().flatMap(place -> place.name().stream()).distinct().toList();
  }

  /**
   * One that is not asked for sets the attribute of its name. Nothing is stored if one is missing.
   */
  Outcome store(Value.Dict outputs) {
    List<String> mapped =
        places.stream()
            .filter(place -> place.requiredType().isPresent())
            .flatMap(place -> place.name().stream())
            .toList();
    List<String> missing = mapped.stream().filter(name -> outputs.get(name).isEmpty()).toList();
    if (!missing.isEmpty()) {
      return Outcome.aborted("the operation did not give the output " + String.join(", ", missing));
    }
    for (Output place : places) {
      if (place.name().isPresent()) {
        outputs.get(place.name().get()).ifPresent(value -> set(place, typed(value, place)));
      } else if (call.task().equals("playbook")) {
        outputs.entries().entrySet().stream()
            .filter(each -> !mapped.contains(each.getKey()))
            .forEach(each -> set(place, each.getValue(), each.getKey()));
      }
    }
    return Outcome.done();
  }

  /** A variable, and much of what Ansible computes, is text. */
  private static Value typed(Value value, Output place) {
    String type = place.requiredType().filter(name -> !name.isEmpty()).orElse("string");
    return value instanceof Value.Text text
        ? Parameters.fromToscaText(Parameter.mandatory(type), text.value())
        : value;
  }

  private void set(Output place, Value value, String... below) {
    InstanceHandle end =
        call.subject() instanceof Subject.OfRelationship both
            ? place.end().equals("TARGET") ? both.target() : both.source()
            : call.subject().runner();
    List<Value> path =
        Stream.concat(place.path().stream(), Stream.of(below)).map(Value::of).toList();
    end.runtimeProperties().set(new ValuePath(path), value);
  }
}
