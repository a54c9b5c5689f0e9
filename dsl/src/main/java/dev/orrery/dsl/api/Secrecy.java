package dev.orrery.dsl.api;

import dev.orrery.dsl.api.value.Value;

/** Says which of a deployment's inputs and parameters are sensitive, and holds its key. */
public interface Secrecy {
  /** For what is never stored: nothing becomes sensitive. */
  Secrecy NONE =
      new Secrecy() {
        @Override
        public boolean covers(String name, boolean hidden) {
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

  /** Whether an input, a parameter or a key of a map in one of them is sensitive. */
  boolean covers(String name, boolean hidden);

  /** Turns each {@link Value.Encrypted} part into a {@link Value.Sensitive} one. */
  Value decrypt(Value value);

  /**
   * Turns each {@link Value.Sensitive} part into a {@link Value.Encrypted} one. Equal parts stay
   * equal.
   */
  Value encrypt(Value value);
}
