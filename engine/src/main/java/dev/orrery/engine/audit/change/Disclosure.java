package dev.orrery.engine.audit.change;

import dev.orrery.api.audit.Difference;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.store.vault.KnownSecrets;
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

  /** The input at this path, with a mask for what is encrypted, or sensitive by name or shape. */
  public Value maskedInput(ValuePath path, Value value) {
    return new TextMask(names, new KnownSecrets(names, Value.none()))
        .apply(names.mark(path, value));
  }

  public Difference masked(Difference difference) {
    UnaryOperator<Value> mask =
        value ->
            difference.kind() == Difference.Kind.INPUT
                ? maskedInput(difference.path(), value)
                : Sensitives.mask(names.mark(difference.path(), value));
    return new Difference(
        difference.kind(),
        difference.instanceId(),
        difference.path(),
        difference.before().map(mask),
        difference.after().map(mask));
  }
}
