package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.library.Definition;
import dev.orrery.dsl.library.Edition;
import dev.orrery.dsl.library.Library;
import dev.orrery.dsl.yaml.Source;
import java.util.Optional;

/** The compiler's way into the built-in {@link Library}, which knows an edition by one number. */
@SuppressWarnings("EnumOrdinal") // The number is never stored.
final class BaseTypes {
  private static final int RELEASES = 1_00_00_00;

  private BaseTypes() {}

  /** The number of the built-in base types or plugin that an import stands for. */
  static Optional<Integer> releaseOf(String location) {
    return Library.find(location)
        .map(edition -> edition.definition().ordinal() * RELEASES + edition.release());
  }

  static boolean holds(Span span) {
    return Library.holds(span);
  }

  static Source source(int number) {
    return new Edition(Definition.values()[number / RELEASES], number % RELEASES).source();
  }
}
