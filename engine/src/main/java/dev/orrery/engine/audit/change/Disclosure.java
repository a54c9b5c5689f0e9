package dev.orrery.engine.audit.change;

import dev.orrery.api.audit.Difference;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * What an audit may show.
 *
 * @param names says which names are those of sensitive values
 */
public record Disclosure(Secrecy names, boolean textOfFiles) {
  public static final Disclosure DEFAULT =
      new Disclosure(Secrecy.keyless(Pattern.compile("")), true);

  /** The value at this path, with a mask for what is encrypted, or sensitive by name or shape. */
  public Value masked(ValuePath path, Value value) {
    return Sensitives.mask(names.mark(path, value));
  }

  public Difference masked(Difference difference) {
    UnaryOperator<Value> mask = value -> masked(difference.path(), value);
    return new Difference(
        difference.kind(),
        difference.instanceId(),
        difference.path(),
        difference.before().map(mask),
        difference.after().map(mask));
  }
}
