package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.Globals;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Types;
import java.util.List;
import java.util.stream.Stream;

/** What {@code set}, {@code for} and {@code with} assign to. */
public sealed interface Target {
  void assign(Scope scope, Object value);

  /** The variables that it sets. */
  Stream<String> names();

  /** {@code a} */
  record Name(String name) implements Target {
    @Override
    public void assign(Scope scope, Object value) {
      scope.set(name, value);
    }

    @Override
    public Stream<String> names() {
      return Stream.of(name);
    }
  }

  /** {@code a, b} */
  record Several(List<Target> targets) implements Target {
    @Override
    public void assign(Scope scope, Object value) {
      List<Object> items = Iteration.unpack(value, targets.size());
      for (int i = 0; i < items.size(); i++) {
        targets.get(i).assign(scope, items.get(i));
      }
    }

    @Override
    public Stream<String> names() {
      return targets.stream().flatMap(Target::names);
    }
  }

  /** {@code a.b} */
  record InNamespace(String namespace, String name) implements Target {
    @Override
    public void assign(Scope scope, Object value) {
      if (!(scope.get(namespace) instanceof Globals.Namespace found)) {
        throw Types.expected("a namespace() to set an attribute of", scope.get(namespace));
      }
      found.set(name, value);
    }

    @Override
    public Stream<String> names() {
      return Stream.empty();
    }
  }
}
