package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.CredentialPatterns;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.dsl.function.PlanEncryption;
import dev.orrery.dsl.schema.SensitiveMarker;
import java.util.regex.Pattern;

/** Says which of a deployment's values are sensitive, and holds its key. */
public interface Secrecy {
  /** For what is never stored: nothing becomes sensitive. */
  Secrecy NONE =
      new Secrecy() {
        @Override
        public boolean covers(String name, boolean hidden) {
          return false;
        }

        @Override
        public boolean coversText(String text) {
          return false;
        }

        @Override
        public Value decrypt(Value value) {
          return value;
        }

        @Override
        public Value encrypt(Value value) {
          return value;
        }
      };

  /**
   * One without a key, for what is only shown. What it encrypts is gone: that reads as the mask,
   * and passes every check in a simulation.
   *
   * @param moreNames is found in the names that are sensitive besides those of {@link
   *     CredentialPatterns}, unless it is empty
   */
  static Secrecy keyless(Pattern moreNames) {
    return new Secrecy() {
      @Override
      public boolean covers(String name, boolean hidden) {
        return hidden
            || CredentialPatterns.isName(name)
            || (!moreNames.pattern().isEmpty() && moreNames.matcher(name).find());
      }

      @Override
      public Value decrypt(Value value) {
        return value;
      }

      @Override
      public Value encrypt(Value value) {
        return Sensitives.mapLeaves(
            value, leaf -> Sensitives.isIn(leaf) ? new Value.Encrypted(Sensitives.MASK) : leaf);
      }
    };
  }

  /** Whether an input, a parameter, a property or a key of a map is sensitive. */
  boolean covers(String name, boolean hidden);

  /** Whether a text is sensitive whatever its name, as a private key is. */
  default boolean coversText(String text) {
    return !CredentialPatterns.partsOf(text).isEmpty();
  }

  /** With a mark on each part that is sensitive by its shape, or by a key that leads to it. */
  default Value mark(Value value) {
    return mark(ValuePath.WHOLE, value);
  }

  /** The same, for the value that stands at this path. */
  default Value mark(ValuePath path, Value value) {
    return new SensitiveMarker(this).at(path.steps(), Expression.of(value)).asWritten();
  }

  /**
   * Whether their plans and inputs differ in nothing but what is sensitive. It may need the key.
   */
  default boolean areSame(Topology one, Topology other) {
    PlanEncryption encryption = new PlanEncryption(this);
    return (one.plan().equals(other.plan()) && one.inputs().equals(other.inputs()))
        || (inClear(one.inputs()).equals(inClear(other.inputs()))
            && encryption.undone(one.plan()).equals(encryption.undone(other.plan())));
  }

  /** Decrypted, and without marks. */
  default Value inClear(Value value) {
    return Sensitives.reveal(decrypt(value));
  }

  /** The plan for someone who may see nothing sensitive: such defaults and values are encrypted. */
  default Plan masked(Plan plan) {
    return new PlanEncryption(this).all(plan);
  }

  /** The same, with the values of the inputs. */
  default Topology masked(Topology topology) {
    return new Topology(
        masked(topology.plan()),
        (Value.Dict) encrypt(mark(topology.inputs())),
        topology.instances(),
        topology.scaled());
  }

  /** The same, for one input or parameter. */
  default Parameter masked(String name, Parameter declared) {
    return new PlanEncryption(this).parameter(name, declared, false);
  }

  /** Turns each {@link Value.Encrypted} part into a {@link Value.Sensitive} one. */
  Value decrypt(Value value);

  /**
   * Turns each {@link Value.Sensitive} part into a {@link Value.Encrypted} one. Equal parts stay
   * equal.
   */
  Value encrypt(Value value);
}
