package dev.orrery.spi.plugin;

import java.util.Optional;

/**
 * What plugins have learnt about an instance, such as its host key, for as long as it lives. An
 * instance that is installed again begins with none. They are not events, and are stored in clear.
 */
public interface Keepsakes {
  Optional<String> get(String name);

  /** Stores the text durably, unless one is kept under that name already. It gives the one kept. */
  String keep(String name, String text);
}
