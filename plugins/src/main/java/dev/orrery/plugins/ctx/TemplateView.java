package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.template.value.LazyAttributes;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonTypes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code ctx} as a template sees it: its data, without its functions. */
final class TemplateView {
  private TemplateView() {}

  static Map<String, Object> variables(CtxMember root, Value.Dict given) {
    if (given.get("ctx").isPresent()) {
      throw new CtxException("'ctx' cannot be a template variable: every template has it already");
    }
    Map<String, Object> variables = new LinkedHashMap<>();
    given.entries().forEach((name, value) -> variables.put(name, PythonTypes.of(value)));
    variables.put("ctx", view(root));
    return variables;
  }

  private static Object view(CtxMember member) {
    if (member instanceof CtxMember.Data data) {
      return PythonTypes.of(data.value());
    } else if (member instanceof CtxMember.Writable writable) {
      return readOnly(writable.all());
    } else if (member instanceof CtxMember.Sequence sequence) {
      return PythonSequence.Items.copyOf(
          sequence.items().stream().map(TemplateView::view).toList());
    } else if (member instanceof CtxMember.Group group) {
      // A loop that reads a property must not copy all of them on each turn.
      Map<String, Object> seen = new HashMap<>();
      return (LazyAttributes)
          name -> seen.computeIfAbsent(name, n -> view(group.step(Value.of(n))));
    }
    throw new CtxException("a template cannot call the functions of ctx");
  }

  /** A write would not be stored, so it is refused. */
  private static PythonDict readOnly(Value properties) {
    PythonDict copy = PythonDict.from(PythonTypes.of(properties));
    copy.makeReadOnly();
    return copy;
  }
}
