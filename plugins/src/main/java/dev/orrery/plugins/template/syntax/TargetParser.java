package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.tree.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses what {@code set}, {@code for} and {@code with} assign to. */
record TargetParser(Tokens tokens, Names names) {
  private static final Set<String> ENDS = Set.of("in", "%}", ")");

  /**
   * @param namespaces whether {@code a.b} is allowed
   */
  Target target(boolean namespaces) {
    Target first = single(namespaces);
    if (!tokens.at(",")) {
      return first;
    }
    List<Target> targets = new ArrayList<>(List.of(first));
    while (tokens.take(",") && !tokens.atAny(ENDS)) {
      targets.add(single(namespaces));
    }
    return new Target.Several(targets);
  }

  String name() {
    if (tokens.atAny(OperandParser.CONSTANTS.keySet())) {
      throw tokens.expected("a name to assign to");
    }
    return tokens.name();
  }

  private Target single(boolean namespaces) {
    if (tokens.take("(")) {
      Target inner = tokens.nested(() -> target(false));
      tokens.expect(")");
      return inner;
    }
    String name = name();
    if (namespaces && tokens.take(".")) {
      names.read(name);
      return new Target.InNamespace(name, tokens.name());
    }
    return new Target.Name(name);
  }
}
