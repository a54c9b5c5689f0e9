package dev.orrery.spi.workflow;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import java.util.function.Function;

/**
 * A blueprint as it was at one moment. It stays readable when that blueprint is replaced or
 * deleted.
 *
 * @param plan names the compiled plan
 * @param files names the list of its files
 */
public record BlueprintVersion(String id, Digest plan, Digest files) {
  /** For a phase's memo. */
  public Value toValue() {
    return Value.Dict.EMPTY
        .with("id", Value.of(id))
        .with("plan", Value.of(plan.hex()))
        .with("files", Value.of(files.hex()));
  }

  /** Reads what {@link #toValue} made. */
  public static BlueprintVersion fromValue(Value memo) {
    Function<String, String> field = name -> ((Value.Dict) memo).get(name).orElseThrow().display();
    return new BlueprintVersion(
        field.apply("id"), new Digest(field.apply("plan")), new Digest(field.apply("files")));
  }
}
