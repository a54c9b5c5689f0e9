package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.tree.AssignmentTarget;
import java.util.Set;

/** Parses what {@code set}, {@code for} and {@code with} assign to. */
record TargetParser(TokenStream tokens, NameUsage names) {
  private static final Set<String> ENDS = Set.of("in", "%}", ")");

  /**
   * @param namespaces whether {@code a.b} is allowed
   */
  AssignmentTarget target(boolean namespaces) {
    return tokens.oneOrSeveral(() -> single(namespaces), ENDS, AssignmentTarget.Several::new);
  }

  String name() {
    if (tokens.atAny(OperandParser.CONSTANTS.keySet())) {
      throw tokens.expected("a name to assign to");
    }
    return tokens.name();
  }

  private AssignmentTarget single(boolean namespaces) {
    if (tokens.take("(")) {
      AssignmentTarget inner = tokens.nested(() -> target(false));
      tokens.expect(")");
      return inner;
    }
    String name = name();
    if (namespaces && tokens.take(".")) {
      names.read(name);
      return new AssignmentTarget.InNamespace(name, tokens.name());
    }
    return new AssignmentTarget.Name(name);
  }
}
