package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.template.Attributes;
import dev.orrery.plugins.template.TemplateValues;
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
    given.entries().forEach((name, value) -> variables.put(name, TemplateValues.of(value)));
    variables.put("ctx", view(root));
    return variables;
  }

  private static Object view(Member member) {
    if (member instanceof Member.Data data) {
      return TemplateValues.of(data.value());
    } else if (member instanceof Member.Writable writable) {
      return TemplateValues.of(writable.properties().get(ValuePath.WHOLE).orElse(Value.Dict.EMPTY));
    } else if (member instanceof Member.Sequence sequence) {
      return sequence.items().stream().map(TemplateView::view).toList();
    } else if (member instanceof Member.Group group) {
      return (Attributes) name -> view(group.step(Value.of(name)));
    }
    throw new CtxException("a template cannot call the functions of ctx");
  }
}
