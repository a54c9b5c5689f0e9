package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.YamlNodes;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Says which of an operation's outputs are kept, and in which attributes. */
record OutputMappings(
    Map<String, Set<String>> readByOperation, EntityResolver entities, ValueCheck values) {
  /** The input that lists them. */
  static final String INPUT = "tosca.outputs";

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
        .flatMap(section -> YamlNodes.within(template.get(section)))
        .flatMap(node -> FunctionCall.in(node).stream())
        .filter(call -> call.function().equals("get_operation_output"))
        .map(call -> YamlNodes.texts(call.argument()))
        .filter(texts -> texts.size() == 4)
        .forEach(
            texts ->
                read.computeIfAbsent(texts.get(2), any -> new LinkedHashSet<>()).add(texts.get(3)));
    return new OutputMappings(read, entities, values);
  }

  /**
   * Each has the output's {@code name}, the {@code end} and {@code path} that it goes to, and a
   * {@code type}. One without a name says where the outputs go that nothing declares.
   */
  Value of(String anInterface, String operation, Yaml mapped, FunctionScope scope) {
    FunctionEntity self = entities.named(YamlNodes.text("SELF", mapped.span()), scope).get(0);
    List<Value> all = new ArrayList<>(List.of(place(self, List.of())));
    for (String name : readByOperation.getOrDefault(operation, Set.of())) {
      all.add(
          place(self, List.of(FunctionTranslator.OUTPUTS, anInterface + "." + operation, name))
              .with("name", Value.of(name)));
    }
    for (Yaml.Entry output : mapped.entries()) {
      List<Yaml> path = output.value().items();
      if (path.size() < 2 || !path.get(0).display().matches("SELF|SOURCE|TARGET")) {
        entities
            .report()
            .error(
                "invalid-output",
                output.span(),
                "an output goes to [SELF, attribute]; in a relationship, also to SOURCE or TARGET");
        continue;
      }
      entities
          .field(entities.named(path.get(0), scope), path.subList(1, path.size()), true)
          .filter(found -> isWritable(found, output))
          .map(
              found ->
                  place(
                          found.entity(),
                          Stream.concat(
                                  Stream.of(found.name()),
                                  found.below().stream().map(step -> step.display()))
                              .toList())
                      .with("name", Value.of(output.name()))
                      .with("required", Value.of(true))
                      .with(
                          "type",
                          Value.of(
                              found.below().isEmpty()
                                  ? InputParameters.sharedType(found.field(), values).orElse("")
                                  : "")))
          .ifPresent(all::add);
    }
    return new Value.Items(all);
  }

  private boolean isWritable(EntityResolver.Found found, Yaml.Entry output) {
    boolean isOwn = found.entity().reference().matches("SELF|SOURCE|TARGET");
    if (!isOwn) {
      entities
          .report()
          .error(
              "invalid-output",
              output.span(),
              "an operation cannot set an attribute of %s",
              found.entity().label());
    }
    return isOwn;
  }

  private static Value.Dict place(FunctionEntity entity, List<String> below) {
    return Value.Dict.EMPTY
        .with("end", Value.of(entity.reference()))
        .with(
            "path",
            new Value.Items(
                Stream.concat(entity.path().stream(), below.stream()).map(Value::of).toList()));
  }
}
