package dev.orrery.spi.workflow;

import dev.orrery.dsl.api.value.Value;

/**
 * Hands out sensitive values in clear, and finds them again in whatever comes back. It remembers
 * all that it has seen, and any thread may use it.
 */
public interface SecretGuard {
  /** In clear. In a simulation, what cannot be decrypted reads as the mask. */
  Value reveal(Value value);

  /** As it may be stored: each part that is sensitive, or holds something that is, is encrypted. */
  Value conceal(Value value);

  /** The sensitive texts that stand within longer ones in this value, as an encrypted list. */
  Value secretsWithin(Value value);

  /** The text with the mask for all that is sensitive in it. */
  String mask(String text);
}
