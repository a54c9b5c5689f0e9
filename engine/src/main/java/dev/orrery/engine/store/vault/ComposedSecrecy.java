package dev.orrery.engine.store.vault;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/** A {@link Secrecy} made of its three parts, so that one of another's can be replaced. */
public record ComposedSecrecy(
    BiPredicate<String, Boolean> names,
    UnaryOperator<Value> decryption,
    UnaryOperator<Value> encryption)
    implements Secrecy {
  @Override
  public boolean covers(String name, boolean hidden) {
    return names.test(name, hidden);
  }

  @Override
  public Value decrypt(Value value) {
    return decryption.apply(value);
  }

  @Override
  public Value encrypt(Value value) {
    return encryption.apply(value);
  }
}
