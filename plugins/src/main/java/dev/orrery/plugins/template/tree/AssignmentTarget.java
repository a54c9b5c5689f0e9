package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.JinjaGlobals;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.PythonTypes;
import java.util.List;
import java.util.stream.Stream;

/** What {@code set}, {@code for} and {@code with} assign to. */
public sealed interface AssignmentTarget {
  void assign(VariableScope scope, Object value);

  /** The variables that it sets. */
  Stream<String> names();

  /** {@code a} */
  record Name(String name) implements AssignmentTarget {
    @Override
    public void assign(VariableScope scope, Object value) {
      scope.set(name, value);
    }

    @Override
    public Stream<String> names() {
      return Stream.of(name);
    }
  }

  /** {@code a, b} */
  record Several(List<AssignmentTarget> targets) implements AssignmentTarget {
    @Override
    public void assign(VariableScope scope, Object value) {
      List<Object> items = Iteration.unpack(value, targets.size());
      for (int i = 0; i < items.size(); i++) {
        targets.get(i).assign(scope, items.get(i));
      }
    }

    @Override
    public Stream<String> names() {
      return targets.stream().flatMap(AssignmentTarget::names);
    }
  }

  /** {@code a.b} */
  record InNamespace(String namespace, String name) implements AssignmentTarget {
    @Override
    public void assign(VariableScope scope, Object value) {
      if (!(scope.get(namespace) instanceof JinjaGlobals.Namespace found)) {
        throw PythonTypes.expected("a namespace() to set an attribute of", scope.get(namespace));
      }
      found.set(name, value);
    }

    @Override
    public Stream<String> names() {
      return Stream.empty();
    }
  }
}
