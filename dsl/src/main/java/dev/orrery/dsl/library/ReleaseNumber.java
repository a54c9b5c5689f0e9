package dev.orrery.dsl.library;

import dev.orrery.dsl.api.imports.VersionRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Releases as numbers that keep their order: 4.5.5 is 4_05_05. */
final class ReleaseNumber {
  private static final Pattern PARTS =
      Pattern.compile("v?(\\d{1,2})(?:\\.(\\d{1,2}))?(?:\\.(\\d{1,2}))?");

  private ReleaseNumber() {}

  /** A milestone such as {@code 3.3m5} or {@code 4.5.dev1} counts as the release that it led to. */
  static Optional<Integer> parse(String written) {
    Matcher parts = PARTS.matcher(written);
    if (!parts.lookingAt()
        || (parts.end() < written.length() && Character.isDigit(written.charAt(parts.end())))) {
      return Optional.empty();
    }
    int number = 0;
    for (int part = 1; part <= 3; part++) {
      number = number * 100 + Integer.parseInt(Objects.requireNonNullElse(parts.group(part), "0"));
    }
    return Optional.of(number);
  }

  /** The newest of a definition's releases that a range allows. */
  static Optional<Integer> newestIn(VersionRange range, LibraryFile definition) {
    List<Integer> candidates = new ArrayList<>(List.of(definition.newest));
    List<VersionRange.Clause> clauses = new ArrayList<>();
    for (VersionRange.Clause clause : range.clauses()) {
      Optional<Integer> bound = parse(clause.bound());
      if (bound.isEmpty() || !clause.bound().matches("[\\w.]+")) {
        return Optional.empty();
      }
      // A clause ends at its bound, just before it, or with the bound's minor or major release.
      int at = bound.get();
      candidates.addAll(List.of(at, at - 1, at / 1_00 * 1_00 + 99, at / 1_00_00 * 1_00_00 + 99_99));
      clauses.add(clause.withBound(clause.bound().replaceFirst("^v?(\\d+(\\.\\d+){0,2}).*", "$1")));
    }
    VersionRange withoutMilestones = new VersionRange(clauses);
    return candidates.stream()
        .filter(release -> definition.covers(release) && withoutMilestones.allows(written(release)))
        .max(Integer::compare);
  }

  static String written(int release) {
    return "%d.%d.%d".formatted(release / 1_00_00, release / 1_00 % 100, release % 100);
  }
}
