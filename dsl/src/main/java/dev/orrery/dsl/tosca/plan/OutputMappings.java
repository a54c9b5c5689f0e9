package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.tosca.ImplementationInputs.Output;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says which of an operation's outputs are kept, and in which attributes. */
record OutputMappings(
    Map<String, Set<String>> readByOperation, EntityResolver entities, ValueCheck values) {
  private static final String WRITABLE = "SELF|SOURCE|TARGET";

  /** An output is kept only if some function reads it, since a script exports much else. */
  static OutputMappings in(Yaml template, EntityResolver entities, ValueCheck values) {
    Map<String, Set<String>> read = new HashMap<>();
    Stream.of(
            "node_types",
            "relationship_types",
            "interface_types",
            "node_templates",
            "relationship_templates",
            "outputs",
            "policies",
            "workflows")
        .flatMap(section -> FunctionCall.allIn(template.get(section)))
        .filter(call -> call.function().equals("get_operation_output"))
        .map(call -> YamlNodes.texts(call.argument()))
        .filter(texts -> texts.size() == 4)
        .forEach(
            texts ->
                read.computeIfAbsent(texts.get(2), any -> new LinkedHashSet<>()).add(texts.get(3)));
    return new OutputMappings(read, entities, values);
  }

  /** Where undeclared outputs go, then those that functions read, then those that are mapped. */
  List<Output> of(InterfaceOperation operation, FunctionScope scope) {
    Yaml mapped = operation.definition().outputs();
    FunctionEntity self = entities.self(mapped.span(), scope).get(0);
    List<Output> all = new ArrayList<>();
    all.add(new Output(self.reference(), self.path(), Optional.empty(), Optional.empty()));
    for (String name : readByOperation.getOrDefault(operation.name(), Set.of())) {
      List<String> path =
          self.pathTo(List.of(FunctionTranslator.OUTPUTS, operation.written(), name));
      all.add(new Output(self.reference(), path, Optional.of(name), Optional.empty()));
    }
    mapped.entries().forEach(output -> mapping(output, scope).ifPresent(all::add));
    return all;
  }

  private Optional<Output> mapping(Yaml.Entry output, FunctionScope scope) {
    List<Yaml> path = output.value().items();
    if (path.size() < 2 || !path.get(0).display().matches(WRITABLE)) {
      return invalid(
          output,
          "an output goes to [SELF, attribute]; in a relationship, also to SOURCE or TARGET");
    }
    return entities
        .field(entities.named(path.get(0), scope), path.subList(1, path.size()), true)
        .flatMap(attribute -> mapping(output, attribute));
  }

  private Optional<Output> mapping(Yaml.Entry output, EntityResolver.Found attribute) {
    FunctionEntity entity = attribute.entity();
    if (!entity.reference().matches(WRITABLE)) {
      return invalid(output, "an operation cannot set an attribute of " + entity.label());
    }
    List<String> keys = new ArrayList<>(List.of(attribute.name()));
    attribute.below().forEach(step -> keys.add(step.display()));
    String type = keys.size() == 1 ? values.sharedType(attribute.field()).orElse("") : "";
    return Optional.of(
        new Output(
            entity.reference(),
            entity.pathTo(keys),
            Optional.of(output.name()),
            Optional.of(type)));
  }

  private Optional<Output> invalid(Yaml.Entry output, String message) {
    entities.report().add(Diagnostic.error("invalid-output", output.span(), message));
    return Optional.empty();
  }
}
