package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.template.value.Attributes;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.Sequence;
import dev.orrery.plugins.template.value.Types;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code ctx} as a template sees it: its data, without its functions. */
final class TemplateView {
  private TemplateView() {}

  static Map<String, Object> variables(Member root, Value.Dict given) {
    if (given.get("ctx").isPresent()) {
      throw new CtxException("'ctx' cannot be a template variable: every template has it already");
    }
    Map<String, Object> variables = new LinkedHashMap<>();
    given.entries().forEach((name, value) -> variables.put(name, Types.of(value)));
    variables.put("ctx", view(root));
    return variables;
  }

  private static Object view(Member member) {
    if (member instanceof Member.Data data) {
      return Types.of(data.value());
    } else if (member instanceof Member.Writable writable) {
      return readOnly(writable.properties().get(ValuePath.WHOLE).orElse(Value.Dict.EMPTY));
    } else if (member instanceof Member.Sequence sequence) {
      return Sequence.Items.copyOf(sequence.items().stream().map(TemplateView::view).toList());
    } else if (member instanceof Member.Group group) {
      // A loop that reads a property must not copy all of them on each turn.
      Map<String, Object> seen = new HashMap<>();
      return (Attributes) name -> seen.computeIfAbsent(name, n -> view(group.step(Value.of(n))));
    }
    throw new CtxException("a template cannot call the functions of ctx");
  }

  /** A write would not be stored, so it is refused. */
  private static Dict readOnly(Value properties) {
    Dict copy = Dict.from(Types.of(properties));
    copy.makeReadOnly();
    return copy;
  }
}
