package dev.orrery.spi.plugin;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.Locale;
import java.util.Optional;

/**
 * A runtime property that follows a value of another deployment.
 *
 * @param name of the value; without one, the property is the map of all of them
 */
public record Mirror(ValuePath property, Section section, Optional<String> name) {
  /** Where a deployment keeps the value. */
  public enum Section {
    OUTPUTS,
    CAPABILITIES,
    INPUTS;

    /** The name in output and in the journal. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
