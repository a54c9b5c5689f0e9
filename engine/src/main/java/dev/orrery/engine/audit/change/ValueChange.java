package dev.orrery.engine.audit.change;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One place at which two values differ. A side that lacks the place has no value. */
public record ValueChange(ValuePath path, Optional<Value> before, Optional<Value> after) {
  /** Maps are compared key by key, and any other value as a whole. */
  public static List<ValueChange> between(Optional<Value> before, Optional<Value> after) {
    List<ValueChange> found = new ArrayList<>();
    new ValueChange(ValuePath.WHOLE, before, after).narrow(found);
    return found;
  }

  private void narrow(List<ValueChange> found) {
    if (before.orElse(null) instanceof Value.Dict one
        && after.orElse(null) instanceof Value.Dict other) {
      Set<String> keys = new LinkedHashSet<>(one.entries().keySet());
      keys.addAll(other.entries().keySet());
      for (String key : keys) {
        List<Value> steps = new ArrayList<>(path.steps());
        steps.add(Value.of(key));
        new ValueChange(new ValuePath(steps), one.get(key), other.get(key)).narrow(found);
      }
    } else if (!before.equals(after)) {
      found.add(this);
    }
  }
}
