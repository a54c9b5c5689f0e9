package dev.orrery.api.audit;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.Locale;
import java.util.Optional;

/**
 * One thing that differs between the blueprints that a deployment had at two moments. Sensitive
 * values are masked, so a changed password reads the same before and after.
 *
 * @param path the place in the plan; or the file's path, as one step. It is empty for files that
 *     differ and are not at hand.
 * @param before the plan's value, or the file's {@code size} and {@code executable}
 * @param textDiff the hunks of a unified diff, for a file or a text of several lines
 * @param note why a file has no such diff
 */
public record BlueprintDifference(
    Kind kind,
    ValuePath path,
    Optional<Value> before,
    Optional<Value> after,
    Optional<String> textDiff,
    Optional<String> note) {
  /** What differs. */
  public enum Kind {
    PLAN,
    FILE;

    /** The name in output. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What became of it: {@code added}, {@code removed} or {@code changed}. */
  public String verb() {
    if (before.isPresent() == after.isPresent()) {
      return "changed";
    }
    return after.isPresent() ? "added" : "removed";
  }
}
