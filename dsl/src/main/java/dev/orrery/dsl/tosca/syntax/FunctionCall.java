package dev.orrery.dsl.tosca.syntax;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A function and its arguments, as written. */
public record FunctionCall(String function, Yaml argument, Span span) {
  /** {@code get_secret} is Orrery's own, so that no template need hold a password. */
  private static final Set<String> FUNCTIONS =
      Set.of(
          "get_input",
          "get_property",
          "get_attribute",
          "get_operation_output",
          "get_artifact",
          "get_nodes_of_type",
          "concat",
          "join",
          "token",
          "get_secret");

  /** A credential may be a dict whose one key is {@code token}. */
  public static Optional<FunctionCall> in(Yaml node) {
    return node.entries().stream()
        .limit(1)
        .filter(entry -> node.entries().size() == 1 && FUNCTIONS.contains(entry.name()))
        .filter(entry -> !entry.name().equals("token") || entry.value() instanceof Yaml.Sequence)
        .map(entry -> new FunctionCall(entry.name(), entry.value(), entry.span()))
        .findFirst();
  }

  /** Every call in a value, those in other calls' arguments too. */
  public static Stream<FunctionCall> allIn(Yaml node) {
    return YamlNodes.within(node).flatMap(part -> in(part).stream());
  }

  public static boolean isIn(Yaml node) {
    return YamlNodes.within(node).anyMatch(part -> in(part).isPresent());
  }

  /** A single one need not be written as a list. */
  public List<Yaml> arguments() {
    return argument instanceof Yaml.Sequence ? argument.items() : List.of(argument);
  }
}
